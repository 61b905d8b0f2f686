"""Serves the benchmark's classifier as a custom runtime of MLServer, called over gRPC."""

import json

from mlserver import MLModel
from mlserver.codecs import StringCodec
from mlserver.types import InferenceRequest, InferenceResponse
from model import predicted


class Leaves(MLModel):
    async def predict(self, payload: InferenceRequest) -> InferenceResponse:
        answer = json.dumps(await predicted(payload.inputs[0].data[0]))
        return InferenceResponse(
            model_name=self.name, outputs=[StringCodec.encode_output("answer", [answer])]
        )
