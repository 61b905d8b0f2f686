"""Partial labels: for each pixel, the set of tissues that it may be.

Published masks do not tell dead tissue from yellow, and colour rules are sure of only some pixels.
A label therefore has one bit for each `Tissue`, and any tissue whose bit is set counts as right.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.domain.tissues import Tissue
from leafscope.imaging.pixels import Mask

BACKGROUND, HEALTHY_TISSUE, DEAD, YELLOW, COVERED = (np.uint8(1 << tissue) for tissue in Tissue)
ANY_LESION = DEAD | YELLOW | COVERED
NOT_LESION = BACKGROUND | HEALTHY_TISSUE
ANY_LEAF = HEALTHY_TISSUE | ANY_LESION
UNKNOWN = BACKGROUND | ANY_LEAF

FROM_PUBLISHED = np.array([BACKGROUND, HEALTHY_TISSUE, ANY_LESION, NOT_LESION])
"""The label for each index of a mask in the severity dataset."""


def within(labels: Mask, allowed: np.uint8) -> NDArray[np.bool_]:
    """Return a mask of the pixels that are known to be one of the `allowed` tissues."""
    return np.asarray(labels & ~allowed == 0)


def is_leaf(labels: Mask) -> Mask:
    """Return a mask with ones on the pixels that are known to be leaf."""
    return within(labels, ANY_LEAF).view(np.uint8)


def grown(mask: Mask, pixels: int) -> NDArray[np.bool_]:
    """Dilate a mask by so many pixels, or erode it if the number is negative."""
    kernel = np.ones((2 * abs(pixels) + 1,) * 2, np.uint8)
    return np.asarray((cv2.dilate if pixels > 0 else cv2.erode)(mask, kernel) > 0)
