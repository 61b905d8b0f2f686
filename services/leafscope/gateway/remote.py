"""Calls services that run in other processes, sending pixels so that a photo is decoded once."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from leafscope.augmentation.limits import SLOWEST_SECONDS
from leafscope.domain.findings import ClassifyOptions, Finding, ModelDescription, Occlusion
from leafscope.domain.leaves import Leaf, Scene, Specimen
from leafscope.imaging import Pixels
from leafscope.messages import findings as finding_messages
from leafscope.messages import leaves as leaf_messages
from leafscope.messages.images import raw_pixels
from leafscope.rpc.channels import PINGS, Channel
from leafscope.rpc.connection import DEFAULT_TIMEOUT, Connection
from leafscope.severity.service import SegmentedLeaf
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse
from leafscope.v1.augmentation_pb2_grpc import AugmentationServiceStub
from leafscope.v1.classification_pb2 import (
    ClassifySpecimenRequest,
    ClassifySpecimenResponse,
    CombineFindingsRequest,
    DescribeModelRequest,
)
from leafscope.v1.classification_pb2_grpc import ClassificationServiceStub
from leafscope.v1.severity_pb2 import FindLeavesRequest, SegmentLeafRequest
from leafscope.v1.severity_pb2_grpc import SeverityServiceStub


class RemoteClassification:
    """A gRPC client of the classification service."""

    def __init__(self, address: str, tls: Path | None) -> None:
        self._connection = _connect("classification", address, tls)

    def classify(self, specimen: Specimen, options: ClassifyOptions) -> Finding:
        return finding_messages.finding_of(self._classify(specimen, options).finding)

    def combine(self, findings: Sequence[Finding], options: ClassifyOptions) -> Finding:
        request = CombineFindingsRequest(
            findings=map(finding_messages.evidenced_finding, findings), **asdict(options)
        )
        response = self._connection.call(self._stub.CombineFindings, request)
        return finding_messages.finding_of(response.finding)

    def explain(
        self, specimen: Specimen, options: ClassifyOptions, method: str = ""
    ) -> tuple[Finding, Occlusion]:
        response = self._classify(specimen, options, explain=True, method=method)
        finding = finding_messages.finding_of(response.finding)
        return finding, finding_messages.occlusion_of(response.explanation)

    def describe_model(self) -> ModelDescription:
        response = self._connection.call(self._stub.DescribeModel, DescribeModelRequest())
        return finding_messages.description_of(response)

    def _classify(
        self, specimen: Specimen, options: ClassifyOptions, explain: bool = False, method: str = ""
    ) -> ClassifySpecimenResponse:
        request = ClassifySpecimenRequest(
            specimen=leaf_messages.specimen_message(specimen),
            explain=explain,
            explain_method=method,
            **asdict(options),
        )
        return self._connection.call(self._stub.ClassifySpecimen, request)

    @property
    def _stub(self) -> ClassificationServiceStub:
        return self._connection.stub(ClassificationServiceStub)


class RemoteSeverity:
    """A gRPC client of the severity service."""

    def __init__(self, address: str, tls: Path | None) -> None:
        self._connection = _connect("severity", address, tls)

    def find_leaves(self, pixels: Pixels, *, references: bool = False) -> Scene:
        request = FindLeavesRequest(pixels=raw_pixels(pixels), references=references)
        return leaf_messages.scene_of(self._connection.call(self._stub.FindLeaves, request))

    def segment_leaf(
        self, leaf: Leaf, label: str = "", method: str = "", check_label: bool = False
    ) -> SegmentedLeaf:
        request = SegmentLeafRequest(
            leaf=leaf_messages.cut_out(leaf), label=label, method=method, check_label=check_label
        )
        response = self._connection.call(self._stub.SegmentLeaf, request)
        return leaf_messages.segmented_of(response, leaf.mask.shape)

    @property
    def _stub(self) -> SeverityServiceStub:
        return self._connection.stub(SeverityServiceStub)


class RemoteAugmentation:
    """A gRPC client of the augmentation service, which decodes its photos itself."""

    def __init__(self, address: str, tls: Path | None) -> None:
        self._connection = _connect("augmentation", address, tls, SLOWEST_SECONDS)

    def augment(self, request: AugmentRequest) -> Iterator[AugmentResponse]:
        method = self._connection.stub(AugmentationServiceStub).Augment
        return self._connection.stream(method, request)


def _connect(
    service: str, address: str, tls: Path | None, timeout: float = DEFAULT_TIMEOUT
) -> Connection:
    return Connection(f"the {service} service", Channel(address, tls or False, PINGS), timeout)
