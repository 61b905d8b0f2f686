"""Checks the client's arguments, and turns them into the fields of requests."""

import os
from collections.abc import Iterable
from typing import Any, TypeAlias

from leafscope.client.photos import PhotoInput, image_fields, name_of
from leafscope.domain.options import MeasureOptions
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.messages.options import measure_fields
from leafscope.messages.results import refusal
from leafscope.v1.gateway_pb2 import (
    DiagnoseRequest,
    Refusal,
)

Region: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels of the upright photo."""


def prediction_count(max_predictions: int) -> int:
    """`max_predictions`, if a request can hold it."""
    if not 0 <= max_predictions < 2**32:
        raise InvalidInputError(f"max_predictions is {max_predictions}; give a count, or 0 for 3")
    return max_predictions


def measuring_fields(
    region: Region | None,
    dpi: float | None = None,
    reference_cm2: float | None = None,
    include_overlay: bool = False,
    include_mask: bool = False,
    include_lesions: bool = False,
) -> dict[str, Any]:
    """A request's fields for these options, which are checked here, before any photo is sent."""
    if region is not None and len(region) != 4:
        raise InvalidInputError("give the region as four numbers: left, top, right and bottom")
    options = MeasureOptions(
        region=None if region is None else Box(*map(int, region)),
        dpi=dpi,
        reference_cm2=reference_cm2,
        include_overlay=include_overlay,
        include_mask=include_mask,
        include_lesions=include_lesions,
    )
    return measure_fields(options)


def several_photos(photos: Iterable[PhotoInput]) -> Iterable[PhotoInput]:
    """The photos, unless one photo was given in place of a list."""
    if isinstance(photos, str | bytes | os.PathLike):
        raise InvalidInputError("give a list of photos, or call `diagnose` for one")
    return photos


def prepared_request(
    photo: PhotoInput, options: DiagnoseRequest
) -> tuple[DiagnoseRequest, Refusal | None]:
    """A photo's request. If the photo cannot be read, one that holds its place, and the reason."""
    try:
        request, unread = DiagnoseRequest(**image_fields(photo)), None
    except InvalidInputError as error:
        request, unread = DiagnoseRequest(), refusal(name_of(photo), error)
    request.MergeFrom(options)
    return request, unread
