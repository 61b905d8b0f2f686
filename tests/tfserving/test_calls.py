"""What is sent to TF Serving, and what comes of its refusals. The server here only refuses."""

import asyncio
import contextvars
from concurrent.futures import ThreadPoolExecutor

import grpc
import pytest
from tensorflow_serving.apis import model_service_pb2_grpc

from leafscope.errors import OverloadedError
from leafscope.execution import calls
from leafscope.models.tfserving import TFServing
from leafscope.server.readiness import GroupReadiness, Readiness


class Full(model_service_pb2_grpc.ModelServiceServicer):
    def GetModelStatus(self, request, context):  # noqa: N802
        self.headers = dict(context.invocation_metadata())
        context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, "Server Threadpool Exhausted")


@pytest.fixture
def full():
    servicer, server = Full(), grpc.server(ThreadPoolExecutor(1))
    model_service_pb2_grpc.add_ModelServiceServicer_to_server(servicer, server)
    servicer.client = TFServing(f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}", "leafscope")
    server.start()
    yield servicer
    server.stop(0)


def test_a_callers_request_id_is_passed_on_but_never_its_key(full):
    headers = {"authorization": "Bearer secret", "x-api-key": "secret", "x-request-id": "r-1"}
    context = contextvars.copy_context()
    context.run(calls.serving.set, calls.Call(headers=lambda: headers))
    with pytest.raises(OverloadedError):
        context.run(full.client.current)
    assert full.headers["x-request-id"] == "r-1"
    assert "secret" not in str(full.headers)


def test_a_readiness_call_that_is_refused_for_load_leaves_the_service_ready(full):
    answers = iter([lambda: "okra/1", full.client.current])

    async def scene():
        readiness = Readiness(["classification"], lambda: next(answers)(), GroupReadiness(1), 0)
        await readiness._check()
        await readiness._check()
        return readiness.ready

    assert asyncio.run(scene())
