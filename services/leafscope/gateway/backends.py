"""The interfaces through which the gateway calls each service, in this process or in another."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from leafscope.domain.findings import ClassifyOptions, Finding, ModelDescription, Occlusion
from leafscope.domain.leaves import Leaf, Scene, Specimen
from leafscope.imaging import Pixels
from leafscope.severity.service import SegmentedLeaf
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse


class ClassificationBackend(Protocol):
    """The classification service, which names crops and diseases."""

    def classify(self, specimen: Specimen, options: ClassifyOptions) -> Finding:
        """Classify one leaf, or a whole photo."""

    def combine(self, findings: Sequence[Finding], options: ClassifyOptions) -> Finding:
        """Combine this service's findings for several photos of one plant into one."""

    def explain(
        self, specimen: Specimen, options: ClassifyOptions, method: str = ""
    ) -> tuple[Finding, Occlusion]:
        """Classify, and draw a saliency map of the specimen's frame."""

    def describe_model(self) -> ModelDescription:
        """Describe the classifier in use: its name, passes, labels and crops."""


class SeverityBackend(Protocol):
    """The severity service, which finds leaves and segments their lesions."""

    def find_leaves(self, pixels: Pixels, *, references: bool = False) -> Scene:
        """Outline the leaves in a picture and, with `references`, measure its reference squares."""

    def segment_leaf(
        self, leaf: Leaf, label: str = "", method: str = "", check_label: bool = False
    ) -> SegmentedLeaf:
        """Label each pixel of a leaf, and look up the rule that grades `label`."""


class AugmentationBackend(Protocol):
    """The augmentation service, which makes synthetic training photos."""

    def augment(self, request: AugmentRequest) -> Iterator[AugmentResponse]: ...
