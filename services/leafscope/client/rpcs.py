"""The calls that a client makes, and where each is found on a server and in this process."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from leafscope.v1.augmentation_pb2 import AugmentResponse
from leafscope.v1.augmentation_pb2_grpc import AugmentationServiceStub
from leafscope.v1.classification_pb2 import ClassifyResponse, DescribeModelResponse, ExplainResponse
from leafscope.v1.classification_pb2_grpc import ClassificationServiceStub
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyResponse,
    DiagnosePlantResponse,
    DiagnoseResponse,
    SendFeedbackResponse,
)
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from leafscope.v1.severity_pb2 import MeasureResponse
from leafscope.v1.severity_pb2_grpc import SeverityServiceStub


@dataclass(frozen=True)
class Rpc[Response]:
    """A call that gives `Response`s. `name` is its stub's method, and `handler` is `LocalApi`'s."""

    stub: Callable[[Any], object]
    name: str
    handler: str


DIAGNOSE = Rpc[DiagnoseResponse](GatewayServiceStub, "Diagnose", "diagnose")
DIAGNOSE_MANY = Rpc[DiagnoseManyResponse](GatewayServiceStub, "DiagnoseMany", "diagnose_many")
DIAGNOSE_PLANT = Rpc[DiagnosePlantResponse](GatewayServiceStub, "DiagnosePlant", "diagnose_plant")
SEND_FEEDBACK = Rpc[SendFeedbackResponse](GatewayServiceStub, "SendFeedback", "send_feedback")
CLASSIFY = Rpc[ClassifyResponse](ClassificationServiceStub, "Classify", "classify")
EXPLAIN = Rpc[ExplainResponse](ClassificationServiceStub, "Explain", "explain")
DESCRIBE = Rpc[DescribeModelResponse](ClassificationServiceStub, "DescribeModel", "describe_model")
MEASURE = Rpc[MeasureResponse](SeverityServiceStub, "Measure", "measure")
AUGMENT = Rpc[AugmentResponse](AugmentationServiceStub, "Augment", "augment")
