"""What the gateway needs of each service. Each runs in this process or in another."""

from collections.abc import Iterator
from typing import Protocol

from leafscope.imaging import Pixels
from leafscope.v1.augmentation_pb2 import AugmentRequest, AugmentResponse
from leafscope.v1.classification_pb2 import ClassifyResponse, DescribeModelResponse, ExplainResponse
from leafscope.v1.severity_pb2 import MeasureResponse


class ClassificationBackend(Protocol):
    """See ClassificationService in the protos."""

    def classify(
        self, pixels: Pixels, *, crop: str = "", fast: bool = False, max_predictions: int = 0
    ) -> ClassifyResponse: ...

    def explain(self, pixels: Pixels, *, crop: str = "") -> ExplainResponse: ...

    def describe_model(self) -> DescribeModelResponse: ...


class SeverityBackend(Protocol):
    """See SeverityService in the protos."""

    def measure(
        self,
        pixels: Pixels,
        *,
        label: str = "",
        method: str = "",
        include_overlay: bool = False,
        include_mask: bool = False,
    ) -> MeasureResponse: ...


class AugmentationBackend(Protocol):
    """See AugmentationService in the protos."""

    def augment(self, request: AugmentRequest) -> Iterator[AugmentResponse]: ...
