"""The API's calls, made to a server."""

from collections.abc import Iterator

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
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyRequest,
    DiagnoseManyResponse,
    DiagnoseRequest,
    DiagnoseResponse,
)
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse
from leafscope.v1.severity_pb2_grpc import SeverityServiceStub


class RemoteApi:
    """The counterpart of `LocalApi`."""

    def __init__(self, address: str, timeout: float) -> None:
        connection = Connection("the server", address)
        self._call, self._receive, self._timeout = connection.call, connection.receive, timeout
        self.close = connection.channel.close
        self._gateway = GatewayServiceStub(connection.channel)
        self._classification = ClassificationServiceStub(connection.channel)
        self._severity = SeverityServiceStub(connection.channel)

    def diagnose(self, request: DiagnoseRequest) -> DiagnoseResponse:
        return self._call(self._gateway.Diagnose, request, self._timeout)

    def diagnose_many(self, requests: Iterator[DiagnoseRequest]) -> Iterator[DiagnoseManyResponse]:
        stream = self._gateway.DiagnoseMany(DiagnoseManyRequest(request=each) for each in requests)
        return self._receive(stream, self._timeout)

    def classify(self, request: ClassifyRequest) -> ClassifyResponse:
        return self._call(self._classification.Classify, request, self._timeout)

    def explain(self, request: ExplainRequest) -> ExplainResponse:
        return self._call(self._classification.Explain, request, self._timeout)

    def describe_model(self, request: DescribeModelRequest) -> DescribeModelResponse:
        return self._call(self._classification.DescribeModel, request, self._timeout)

    def measure(self, request: MeasureRequest) -> MeasureResponse:
        return self._call(self._severity.Measure, request, self._timeout)
