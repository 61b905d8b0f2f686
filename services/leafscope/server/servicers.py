"""The API's calls as gRPC methods."""

from collections.abc import AsyncIterator
from contextlib import nullcontext

from leafscope.augmentation.limits import method_named
from leafscope.errors import InvalidInputError
from leafscope.execution.retrying import RetryPolicy
from leafscope.gateway.api import LocalApi
from leafscope.messages.refusals import refusal
from leafscope.server.admission import Admission
from leafscope.server.streams import Receive, Streamed
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse
from leafscope.v1.augmentation_pb2_grpc import AugmentationServiceServicer
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifyResponse,
    ClassifySpecimenRequest,
    ClassifySpecimenResponse,
    CombineFindingsRequest,
    CombineFindingsResponse,
    DescribeModelRequest,
    DescribeModelResponse,
    ExplainRequest,
    ExplainResponse,
)
from leafscope.v1.classification_pb2_grpc import ClassificationServiceServicer
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyRequest,
    DiagnoseManyResponse,
    DiagnosePlantRequest,
    DiagnosePlantResponse,
    DiagnoseRequest,
    DiagnoseResponse,
    SendFeedbackRequest,
    SendFeedbackResponse,
)
from leafscope.v1.gateway_pb2_grpc import GatewayServiceServicer
from leafscope.v1.severity_pb2 import (
    FindLeavesRequest,
    FindLeavesResponse,
    MeasureRequest,
    MeasureResponse,
    SegmentLeafRequest,
    SegmentLeafResponse,
)
from leafscope.v1.severity_pb2_grpc import SeverityServiceServicer


class Servicer(
    GatewayServiceServicer,
    ClassificationServiceServicer,
    SeverityServiceServicer,
    AugmentationServiceServicer,
):
    """Implements all four gRPC services, by running `LocalApi`'s methods on worker threads."""

    def __init__(self, api: LocalApi, admission: Admission) -> None:
        self._api, self._admission, self._run = api, admission, admission.diagnosis.run

    async def Diagnose(self, request: DiagnoseRequest, context: object) -> DiagnoseResponse:
        return await self._run(self._api.diagnose, request)

    # The interceptor gives a function in place of gRPC's iterator, so that reads can be paced.
    def DiagnoseMany(  # type: ignore[override]
        self, receive: Receive[DiagnoseManyRequest], context: object
    ) -> AsyncIterator[DiagnoseManyResponse]:
        retries = RetryPolicy()

        def diagnose(streamed: Streamed[DiagnoseManyRequest]) -> DiagnoseManyResponse:
            request = streamed.request.request
            try:
                self._admission.limits.check_upload(streamed.size)
            except InvalidInputError as error:
                return DiagnoseManyResponse(refusal=refusal(request.image_id, error))
            return self._api.diagnose_or_refuse(request, retries)

        return self._admission.streams.answer(diagnose, receive)

    async def DiagnosePlant(
        self, request: DiagnosePlantRequest, context: object
    ) -> DiagnosePlantResponse:
        return await self._run(self._api.diagnose_plant, request)

    async def SendFeedback(
        self, request: SendFeedbackRequest, context: object
    ) -> SendFeedbackResponse:
        return await self._admission.feedback.run(self._api.send_feedback, request)

    async def Classify(self, request: ClassifyRequest, context: object) -> ClassifyResponse:
        return await self._run(self._api.classify, request)

    async def Explain(self, request: ExplainRequest, context: object) -> ExplainResponse:
        return await self._run(self._api.explain, request)

    async def DescribeModel(
        self, request: DescribeModelRequest, context: object
    ) -> DescribeModelResponse:
        return await self._run(self._api.describe_model, request)

    async def ClassifySpecimen(
        self, request: ClassifySpecimenRequest, context: object
    ) -> ClassifySpecimenResponse:
        return await self._run(self._api.classify_specimen, request)

    async def CombineFindings(
        self, request: CombineFindingsRequest, context: object
    ) -> CombineFindingsResponse:
        return await self._run(self._api.combine_findings, request)

    async def Measure(self, request: MeasureRequest, context: object) -> MeasureResponse:
        return await self._run(self._api.measure, request)

    async def FindLeaves(self, request: FindLeavesRequest, context: object) -> FindLeavesResponse:
        return await self._run(self._api.find_leaves, request)

    async def SegmentLeaf(
        self, request: SegmentLeafRequest, context: object
    ) -> SegmentLeafResponse:
        return await self._run(self._api.segment_leaf, request)

    async def Augment(
        self, request: AugmentRequest, context: object
    ) -> AsyncIterator[AugmentResponse]:
        slow = method_named(request.method) == "style"
        workers = self._admission.style if slow else self._admission.augmentation
        with workers.slot() if slow else nullcontext():
            async for response in workers.iterate(self._api.augment, request):
                yield response
