"""Checks a call's arguments, reads its photo, and makes its request."""

from collections.abc import Mapping
from typing import Any

from leafscope.augmentation import limits as augmentation_limits
from leafscope.client.options import (
    AugmentKeywords,
    ClassifyKeywords,
    DiagnoseKeywords,
    ExplainKeywords,
    FeedbackKeywords,
    MeasureKeywords,
    check_names,
)
from leafscope.client.photos import PhotoInput, image_fields
from leafscope.domain.limits import check_region, check_scale
from leafscope.errors import InvalidInputError
from leafscope.v1.augmentation_pb2 import AugmentRequest, Style
from leafscope.v1.classification_pb2 import ClassifyRequest, ExplainRequest
from leafscope.v1.gateway_pb2 import DiagnoseRequest, SendFeedbackRequest
from leafscope.v1.leaf_pb2 import Box, Scale
from leafscope.v1.severity_pb2 import MeasureRequest


def diagnose(photo: PhotoInput, image_id: str, options: DiagnoseKeywords) -> DiagnoseRequest:
    return DiagnoseRequest(**fields_for(options, DiagnoseKeywords), **image_fields(photo, image_id))


def classify(photo: PhotoInput, image_id: str, options: ClassifyKeywords) -> ClassifyRequest:
    return ClassifyRequest(**fields_for(options, ClassifyKeywords), **image_fields(photo, image_id))


def measure(photo: PhotoInput, image_id: str, options: MeasureKeywords) -> MeasureRequest:
    return MeasureRequest(**fields_for(options, MeasureKeywords), **image_fields(photo, image_id))


def explain(photo: PhotoInput, image_id: str, options: ExplainKeywords) -> ExplainRequest:
    return ExplainRequest(**fields_for(options, ExplainKeywords), **image_fields(photo, image_id))


def send_feedback(
    photo: PhotoInput, label: str, image_id: str, options: FeedbackKeywords
) -> SendFeedbackRequest:
    fields = fields_for(options, FeedbackKeywords)
    return SendFeedbackRequest(label=label, **fields, **image_fields(photo, image_id))


def augment(photo: PhotoInput | None, image_id: str, options: AugmentKeywords) -> AugmentRequest:
    check_names(options, AugmentKeywords)
    method, styles = options.get("method", "basic"), options.get("styles", ())
    count, seed = options.get("count", 1), options.get("seed", 0)
    steps, size = options.get("steps", 0), options.get("size", 0)
    augmentation_limits.check(
        method, count=count, seed=seed, steps=steps, size=size, styles=len(styles)
    )
    return AugmentRequest(
        **({} if photo is None else image_fields(photo, image_id)),
        method=method,
        count=count,
        seed=seed,
        label=options.get("label", ""),
        styles=[Style(**image_fields(each)) for each in styles[:count]],
        steps=steps,
        size_pixels=size,
    )


def fields_for(options: Mapping[str, Any], kind: type) -> dict[str, Any]:
    """Check options against their TypedDict `kind`, and convert them to a request's fields."""
    check_names(options, kind)
    fields = dict(options)
    if not 0 <= (count := fields.get("max_predictions", 0)) < 2**32:
        raise InvalidInputError(f"max_predictions is {count}; give a count, or 0 for 3")
    if (region := fields.get("region")) is not None:
        if len(region) != 4:
            raise InvalidInputError("give the region as four numbers: left, top, right and bottom")
        left, top, right, bottom = map(int, region)
        check_region(left, top, right, bottom)
        fields["region"] = Box(left=left, top=top, right=right, bottom=bottom)
    dpi, reference_cm2 = fields.pop("dpi", None), fields.pop("reference_cm2", None)
    check_scale(dpi, reference_cm2)
    if dpi or reference_cm2:
        fields["scale"] = Scale(dpi=dpi, reference_cm2=reference_cm2)
    return fields
