"""Reads a caller's options from the fields of a request."""

from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.options import MeasureOptions
from leafscope.imaging.boxes import Box
from leafscope.messages.leaves import box_of
from leafscope.v1.classification_pb2 import (
    ClassifyRequest,
    ClassifySpecimenRequest,
    CombineFindingsRequest,
)
from leafscope.v1.gateway_pb2 import DiagnoseRequest, SendFeedbackRequest
from leafscope.v1.severity_pb2 import MeasureRequest


def classify_options(
    request: DiagnoseRequest | ClassifyRequest | ClassifySpecimenRequest | CombineFindingsRequest,
) -> ClassifyOptions:
    """What a request asks of the classifier."""
    return ClassifyOptions(
        crop=request.crop, fast=request.fast, max_predictions=request.max_predictions
    )


def measure_options(request: DiagnoseRequest | MeasureRequest) -> MeasureOptions:
    """What a request asks of the measurement."""
    scale = request.scale
    return MeasureOptions(
        region=region_of(request),
        dpi=scale.dpi if scale.HasField("dpi") else None,
        reference_cm2=scale.reference_cm2 if scale.HasField("reference_cm2") else None,
        include_overlay=request.include_overlay,
        include_mask=request.include_mask,
        include_lesions=request.include_lesions,
    )


def region_of(
    request: DiagnoseRequest | MeasureRequest | ClassifyRequest | SendFeedbackRequest,
) -> Box | None:
    """The part of the photo that a request asks about, if it is not all of it."""
    return box_of(request.region) if request.HasField("region") else None
