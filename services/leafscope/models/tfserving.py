"""Runs a published bundle on TF Serving. Importing this loads TensorFlow."""

import io
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import numpy as np
import tensorflow as tf
from tensorflow_serving.apis import get_model_status_pb2, model_pb2, predict_pb2
from tensorflow_serving.apis.model_service_pb2_grpc import ModelServiceStub
from tensorflow_serving.apis.prediction_service_pb2_grpc import PredictionServiceStub

from leafscope.errors import LeafscopeError, OverloadedError, SetupError, UnavailableError
from leafscope.execution.calls import Call
from leafscope.models.bundle import Bundle
from leafscope.models.published import DIGEST, FILES, ROWS
from leafscope.models.runtime import Floats
from leafscope.rpc.channels import Channel
from leafscope.rpc.connection import Connection, Headers
from leafscope.security.keys import KEY_HEADERS

# Do not retry: TF Serving reports a full queue as UNAVAILABLE, and retries would lengthen it.
_NO_RETRIES = (("grpc.enable_retries", 0),)
_ONE_ROW = {ROWS: np.zeros(1, np.int32)}


class ModelChangedError(UnavailableError):
    """The version that was asked for has gone, or is not the model that it was."""


class _Connection(Connection):
    def metadata(self, call: Call) -> Headers:
        """TF Serving checks no keys and is called in plain text, so it is never sent one."""
        return tuple(each for each in super().metadata(call) if each[0] not in KEY_HEADERS)

    def foreign(self, code: grpc.StatusCode, details: str) -> LeafscopeError:
        if "scheduling queue" in details:  # A full batch queue comes as UNAVAILABLE.
            code = grpc.StatusCode.RESOURCE_EXHAUSTED
        match code:
            case grpc.StatusCode.NOT_FOUND:
                return ModelChangedError(
                    "TF Serving has no such model or version loaded; check its model's path"
                )
            case grpc.StatusCode.RESOURCE_EXHAUSTED:
                return OverloadedError("TF Serving is at capacity; retry after a short wait")
            # The photo is ours and well formed by now, so neither is the caller's fault.
            case grpc.StatusCode.INVALID_ARGUMENT | grpc.StatusCode.FAILED_PRECONDITION:
                return SetupError(
                    "TF Serving refuses the call; check --tfserving-model, that its max_batch_size "
                    "is 11 or more, and that `leafscope export --repository` published the model"
                )
        return super().foreign(code, details)


class TFServing:
    """One model on a server. `model` is NAME for its latest version, NAME:VERSION or NAME:LABEL."""

    def __init__(self, address: str, model: str) -> None:
        self._connection = _Connection("TF Serving", Channel(address, False, _NO_RETRIES))
        name, _, choice = model.partition(":")
        self._spec = model_pb2.ModelSpec(name=name)
        if choice.isdecimal():
            self._spec.version.value = int(choice)
        elif choice:
            self._spec.version_label = choice

    def current(self) -> ServedVersion:
        """Find the version that answers now. TF Serving's own health check ignores models."""
        request = get_model_status_pb2.GetModelStatusRequest(model_spec=self._spec)
        status = self._connection.stub(ModelServiceStub).GetModelStatus
        versions = self._connection.call(status, request).model_version_status
        if not any(each.state == each.AVAILABLE for each in versions):
            raise UnavailableError(f"TF Serving has not loaded {self._spec.name} yet")
        version, outputs = self.predict(None, DIGEST, _ONE_ROW)
        return ServedVersion(self, version, outputs[DIGEST][0])

    def predict(
        self, version: int | None, signature: str, inputs: dict[str, Any]
    ) -> tuple[int, dict[str, Any]]:
        """Run a signature, and return the number of the version that answered, and its outputs."""
        tensors = {name: tf.make_tensor_proto(each) for name, each in inputs.items()}
        request = predict_pb2.PredictRequest(model_spec=self._spec, inputs=tensors)
        request.model_spec.signature_name = signature
        if version is not None:
            request.model_spec.version.value = version
        answer = self._connection.call(
            self._connection.stub(PredictionServiceStub).Predict, request
        )
        outputs = {name: tf.make_ndarray(each) for name, each in answer.outputs.items()}
        return answer.model_spec.version.value, outputs


@dataclass(frozen=True)
class ServedVersion:
    """A runtime for one version of a model on TF Serving.

    Replicas may hold different models under one number, so each answer's digest is checked.
    """

    server: TFServing
    number: int
    digest: bytes

    def run(self, name: str, inputs: Floats) -> dict[str, Floats]:
        return self._checked(name, {"images": inputs})

    @contextmanager
    def bundle(self) -> Iterator[Bundle]:
        """Fetch the labels, thresholds and prototypes that are stored inside the SavedModel."""
        archive = zipfile.ZipFile(io.BytesIO(self._checked(FILES, _ONE_ROW)[FILES][0]))
        with tempfile.TemporaryDirectory() as folder:
            archive.extractall(folder)
            manifest = Bundle.open(Path(folder), "classification").manifest
            yield Bundle(Path(folder), manifest.model_copy(update={"version": self.number}))

    def _checked(self, signature: str, inputs: dict[str, Any]) -> dict[str, Any]:
        _, outputs = self.server.predict(self.number, signature, inputs)
        if outputs.pop(DIGEST)[0] != self.digest:
            raise ModelChangedError(f"TF Serving's version {self.number} is now another model")
        return outputs
