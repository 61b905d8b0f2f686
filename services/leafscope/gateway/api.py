"""Implements every call of the API, from request message to response, with no transport."""

from collections.abc import Iterator
from functools import partial

from leafscope.augmentation.dcgan import Generator
from leafscope.augmentation.service import Augmenter
from leafscope.classification.service import Classifier
from leafscope.config import extras
from leafscope.config.settings import Backends
from leafscope.domain.diagnoses import Diagnosis
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.limits import check_photo_count
from leafscope.errors import (
    DeadlineError,
    InvalidInputError,
    OverloadedError,
    SetupError,
    UnavailableError,
)
from leafscope.execution.parallel import LoadedOnce, in_parallel
from leafscope.execution.retrying import RetryPolicy
from leafscope.feedback.examples import FeedbackPhoto
from leafscope.feedback.store import FeedbackStore
from leafscope.gateway.backends import AugmentationBackend, ClassificationBackend, SeverityBackend
from leafscope.gateway.diagnosis import Pipeline
from leafscope.gateway.measuring import measure_photo
from leafscope.gateway.remote import RemoteAugmentation, RemoteClassification, RemoteSeverity
from leafscope.imaging.pixels import WORKING_SIDE
from leafscope.messages import findings, leaves
from leafscope.messages.images import array_of, opened
from leafscope.messages.measurements import diagnose_response, measure_response
from leafscope.messages.options import classify_options, measure_options, region_of
from leafscope.messages.refusals import refusal
from leafscope.messages.result_ids import identify, identify_plant
from leafscope.rpc.request_ids import is_usable_id
from leafscope.severity.service import SeverityMeter
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse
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
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyResponse,
    DiagnosePlantRequest,
    DiagnosePlantResponse,
    DiagnoseRequest,
    DiagnoseResponse,
    SendFeedbackRequest,
    SendFeedbackResponse,
)
from leafscope.v1.severity_pb2 import (
    FindLeavesRequest,
    FindLeavesResponse,
    MeasureRequest,
    MeasureResponse,
    SegmentLeafRequest,
    SegmentLeafResponse,
)


class LocalApi:
    """The API's calls as plain methods. Each backend is loaded or connected to on first use."""

    def __init__(self, backends: Backends) -> None:
        self._backends = backends

    @LoadedOnce
    def classification(self) -> ClassificationBackend:
        if address := self._backends.classification_server:
            return RemoteClassification(address, self._backends.backend_tls)
        if address := self._backends.tfserving:
            extras.require_extra("tfserving", "classifying through TF Serving")
            from leafscope.classification.served import ServedClassifier
            from leafscope.models.tfserving import TFServing

            return ServedClassifier(TFServing(address, self._backends.tfserving_model))
        return Classifier.load(self._backends.classifier)

    @LoadedOnce
    def severity(self) -> SeverityBackend:
        if address := self._backends.severity_server:
            return RemoteSeverity(address, self._backends.backend_tls)
        return SeverityMeter.load(
            self._backends.segmenter, self._backends.rules, self._backends.finder
        )

    @LoadedOnce
    def augmentation(self) -> AugmentationBackend:
        if address := self._backends.augmentation_server:
            return RemoteAugmentation(address, self._backends.backend_tls)
        return Augmenter(Generator.load(self._backends.generator), self._backends.style_network)

    @LoadedOnce
    def feedback(self) -> FeedbackStore:
        if not (place := self._backends.feedback):
            raise SetupError(
                "feedback is off; it needs a server that was started with --feedback",
                reason="FEEDBACK_OFF",
            )
        return FeedbackStore(place, self._backends.feedback_quota_mb * 10**6)

    @LoadedOnce
    def _pipeline(self) -> Pipeline:
        return Pipeline(self.classification, self.severity if self._backends.find_leaves else None)

    def diagnose(self, request: DiagnoseRequest) -> DiagnoseResponse:
        return self._diagnose(request)[1]

    def diagnose_or_refuse(
        self, request: DiagnoseRequest, retries: RetryPolicy
    ) -> DiagnoseManyResponse:
        """Diagnose one photo of a stream, retrying outages. An error is returned as a refusal."""
        try:
            diagnosis = retries.run(partial(self.diagnose, request), lambda x: x.severity_failed)
            return DiagnoseManyResponse(diagnosis=diagnosis)
        except (InvalidInputError, OverloadedError, UnavailableError, DeadlineError) as error:
            return DiagnoseManyResponse(refusal=refusal(request.image_id, error))

    def diagnose_many(self, requests: Iterator[DiagnoseRequest]) -> Iterator[DiagnoseManyResponse]:
        return in_parallel(partial(self.diagnose_or_refuse, retries=RetryPolicy()), requests)

    def diagnose_plant(self, request: DiagnosePlantRequest) -> DiagnosePlantResponse:
        options = _plant_options(request)
        response, diagnoses, errors = DiagnosePlantResponse(), dict[object, Diagnosis](), []
        for photo in request.photos:
            try:
                diagnosis, message = self._diagnose(photo)
            except InvalidInputError as error:
                errors.append(error)
                response.photos.add(refusal=refusal(photo.image_id, error))
            else:
                # A photo that is sent twice is no more evidence than it is once.
                diagnoses[diagnosis.finding] = diagnosis
                response.photos.add(diagnosis=message)
        if not diagnoses:
            raise errors[0]
        plant = self._pipeline.diagnose_plant(list(diagnoses.values()), options)
        response.plant.CopyFrom(ClassifyResponse(**findings.finding_fields(plant)))
        identify_plant(response)
        return response

    def send_feedback(self, request: SendFeedbackRequest) -> SendFeedbackResponse:
        store = self.feedback
        if request.result_id and not is_usable_id(request.result_id):
            raise InvalidInputError("result_id is not an id; give that of a result, or none")
        with opened(request.image, request.image_id) as photo:
            example = FeedbackPhoto.of(photo, request.label, region_of(request))
        store.add(example)
        return SendFeedbackResponse(
            image_id=request.image_id,
            feedback_id=example.id,
            label=example.label,
            result_id=request.result_id,
        )

    def classify(self, request: ClassifyRequest) -> ClassifyResponse:
        with opened(request.image, request.image_id) as photo:
            finding = self._pipeline.classify(photo, classify_options(request), region_of(request))
        response = ClassifyResponse(image_id=request.image_id, **findings.finding_fields(finding))
        identify(response, photo)
        return response

    def explain(self, request: ExplainRequest) -> ExplainResponse:
        with opened(request.image, request.image_id) as photo:
            explained = self._pipeline.explain(
                photo, ClassifyOptions(crop=request.crop), request.method
            )
        response = findings.explanation_message(*explained)
        response.image_id = request.image_id
        identify(response.classification, photo)
        return response

    def describe_model(self, request: DescribeModelRequest) -> DescribeModelResponse:
        return findings.description_message(self.classification.describe_model())

    def classify_specimen(self, request: ClassifySpecimenRequest) -> ClassifySpecimenResponse:
        specimen, options = leaves.specimen_of(request.specimen), classify_options(request)
        if not request.explain:
            finding = self.classification.classify(specimen, options)
            return ClassifySpecimenResponse(finding=findings.evidenced_finding(finding))
        finding, occlusion = self.classification.explain(specimen, options, request.explain_method)
        return ClassifySpecimenResponse(
            finding=findings.evidenced_finding(finding),
            explanation=findings.explanation_message(finding, occlusion),
        )

    def combine_findings(self, request: CombineFindingsRequest) -> CombineFindingsResponse:
        check_photo_count(len(request.findings))
        each = [findings.finding_of(message) for message in request.findings]
        plant = self.classification.combine(each, classify_options(request))
        return CombineFindingsResponse(finding=findings.evidenced_finding(plant))

    def measure(self, request: MeasureRequest) -> MeasureResponse:
        options = measure_options(request)
        with opened(request.image, request.image_id) as photo:
            measured = measure_photo(
                photo, self.severity, options, label=request.label, method=request.method
            )
        response = measure_response(measured, request.image_id, options)
        identify(response, photo)
        return response

    def find_leaves(self, request: FindLeavesRequest) -> FindLeavesResponse:
        if max(request.pixels.width, request.pixels.height) > WORKING_SIDE:
            raise InvalidInputError(f"the picture may have at most {WORKING_SIDE} pixels a side")
        scene = self.severity.find_leaves(array_of(request.pixels), references=request.references)
        return leaves.scene_message(scene)

    def segment_leaf(self, request: SegmentLeafRequest) -> SegmentLeafResponse:
        leaf = leaves.leaf_of(request.leaf)
        return leaves.segmented_message(
            self.severity.segment_leaf(leaf, request.label, request.method, request.check_label)
        )

    def augment(self, request: AugmentRequest) -> Iterator[AugmentResponse]:
        yield from self.augmentation.augment(request)

    def _diagnose(self, request: DiagnoseRequest) -> tuple[Diagnosis, DiagnoseResponse]:
        options = measure_options(request)
        with opened(request.image, request.image_id) as photo:
            diagnosis = self._pipeline.diagnose(photo, classify_options(request), options)
        response = diagnose_response(diagnosis, request.image_id, options)
        identify(response, photo)
        return diagnosis, response


def _plant_options(request: DiagnosePlantRequest) -> ClassifyOptions:
    check_photo_count(len(request.photos))
    options, *others = set(map(classify_options, request.photos))
    if others:
        raise InvalidInputError(
            "give every photo of a plant the same crop, fast and max_predictions"
        )
    return options
