"""Reads the strokes that a user painted on the page, and draws them as a mask."""

from typing import Annotated, Literal

import cv2
import numpy as np
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from leafscope.domain.tissues import Tissue
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask
from leafscope.teaching.masks import LESION, UNMARKED

_MASK_SIDE = 2048
_MOST_POINTS = 10_000
_VALUES = {"lesion": LESION, "healthy": Tissue.HEALTHY, "background": Tissue.BACKGROUND}
_Share = Annotated[float, Field(ge=0, le=1)]


class Stroke(BaseModel):
    """One brush stroke.

    Its points are shares of the photo's width and height. Its width is a share of the longer side.
    """

    tissue: Literal["lesion", "healthy", "background"]
    width: Annotated[float, Field(gt=0, le=0.1)]
    points: Annotated[list[tuple[_Share, _Share]], Field(min_length=1)]


_STROKES = TypeAdapter(list[Stroke])


def mask_of(strokes_json: str, photo: Box) -> Mask:
    """Draw strokes as a mask such as `teach lesions` takes. Later ones cover earlier ones."""
    try:
        strokes = _STROKES.validate_json(strokes_json)
    except ValidationError as error:
        raise InvalidInputError(f"strokes: {error.errors()[0]['msg']}") from error
    if sum(len(stroke.points) for stroke in strokes) > _MOST_POINTS:
        raise InvalidInputError(
            f"the strokes on one photo may have {_MOST_POINTS} points; undo some of them"
        )
    scale = _MASK_SIDE / max(photo.width, photo.height)
    width, height = (max(1, round(side * scale)) for side in (photo.width, photo.height))
    mask = np.full((height, width), UNMARKED, np.uint8)
    for stroke in strokes:
        # The first point is repeated, so that a single one is drawn as a dot.
        line = np.multiply([stroke.points[0], *stroke.points], (width, height)).astype(np.int32)
        thickness = max(1, round(stroke.width * _MASK_SIDE))
        cv2.polylines(mask, [line], False, int(_VALUES[stroke.tissue]), thickness)
    return mask
