"""The API's calls as gRPC methods."""

from collections.abc import AsyncIterator

from leafscope.augmentation.limits import method_named
from leafscope.gateway.api import LocalApi
from leafscope.server.queues import Queues
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse
from leafscope.v1.augmentation_pb2_grpc import AugmentationServiceServicer
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifyResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainRequest,
    ExplainResponse,
)
from leafscope.v1.classification_pb2_grpc import ClassificationServiceServicer
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyRequest,
    DiagnoseManyResponse,
    DiagnoseRequest,
    DiagnoseResponse,
)
from leafscope.v1.gateway_pb2_grpc import GatewayServiceServicer
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse
from leafscope.v1.severity_pb2_grpc import SeverityServiceServicer


class Servicer(
    GatewayServiceServicer,
    ClassificationServiceServicer,
    SeverityServiceServicer,
    AugmentationServiceServicer,
):
    """Serves whichever of the services it is registered for."""

    def __init__(self, api: LocalApi, queues: Queues) -> None:
        self._api, self._queues = api, queues
        self._run, self._stream = queues.diagnosis.run, queues.diagnosis.stream

    async def Diagnose(self, request: DiagnoseRequest, context: object) -> DiagnoseResponse:
        return await self._run(self._api.diagnose, request)

    def DiagnoseMany(
        self, request_iterator: AsyncIterator[DiagnoseManyRequest], context: object
    ) -> AsyncIterator[DiagnoseManyResponse]:
        return self._stream(
            lambda each: self._api.diagnose_or_refuse(each.request), request_iterator
        )

    async def Classify(self, request: ClassifyRequest, context: object) -> ClassifyResponse:
        return await self._run(self._api.classify, request)

    async def Explain(self, request: ExplainRequest, context: object) -> ExplainResponse:
        return await self._run(self._api.explain, request)

    async def DescribeModel(
        self, request: DescribeModelRequest, context: object
    ) -> DescribeModelResponse:
        return await self._run(self._api.describe_model, request)

    async def Measure(self, request: MeasureRequest, context: object) -> MeasureResponse:
        return await self._run(self._api.measure, request)

    def Augment(self, request: AugmentRequest, context: object) -> AsyncIterator[AugmentResponse]:
        slow = method_named(request.method) == "style"
        workers = self._queues.style if slow else self._queues.augmentation
        return workers.iterate(self._api.augment, request)
