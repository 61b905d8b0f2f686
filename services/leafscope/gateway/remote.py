"""Backends that run in other processes. They are sent pixels, so a photo is decoded once."""

from leafscope.imaging import Pixels
from leafscope.imaging.messages import raw_image
from leafscope.rpc.connection import Connection
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifyResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainRequest,
    ExplainResponse,
)
from leafscope.v1.classification_pb2_grpc import ClassificationServiceStub
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse
from leafscope.v1.severity_pb2_grpc import SeverityServiceStub


class RemoteClassification:
    """The classification service at an address."""

    def __init__(self, address: str) -> None:
        self._connection = Connection("the classification service", address)
        self._stub = ClassificationServiceStub(self._connection.channel)

    def classify(
        self, pixels: Pixels, *, crop: str = "", fast: bool = False, max_predictions: int = 0
    ) -> ClassifyResponse:
        request = ClassifyRequest(
            image=raw_image(pixels), crop=crop, fast=fast, max_predictions=max_predictions
        )
        return self._connection.relay(self._stub.Classify, request)

    def explain(self, pixels: Pixels, *, crop: str = "") -> ExplainResponse:
        request = ExplainRequest(image=raw_image(pixels), crop=crop)
        return self._connection.relay(self._stub.Explain, request)

    def describe_model(self) -> DescribeModelResponse:
        return self._connection.relay(self._stub.DescribeModel, DescribeModelRequest())


class RemoteSeverity:
    """The severity service at an address."""

    def __init__(self, address: str) -> None:
        self._connection = Connection("the severity service", address)
        self._stub = SeverityServiceStub(self._connection.channel)

    def measure(
        self,
        pixels: Pixels,
        *,
        label: str = "",
        method: str = "",
        include_overlay: bool = False,
        include_mask: bool = False,
    ) -> MeasureResponse:
        request = MeasureRequest(
            image=raw_image(pixels),
            label=label,
            method=method,
            include_overlay=include_overlay,
            include_mask=include_mask,
        )
        return self._connection.relay(self._stub.Measure, request)
