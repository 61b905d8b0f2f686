"""Find the one leaf to measure in a class mask, and count its lesions."""

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.uint8]

BACKGROUND = 0
HEALTHY = 1
LESION = 2
# Greenery that is not clearly one leaf. It counts against a leaf's dominance and is never measured.
FOLIAGE = 3

_LEAST_FRAME_SHARE = 0.004
_LEAST_SHARE_OF_LEAVES = 0.65
_LEAST_SHARE_OF_GREENERY = 0.45
_LEAST_LESION_SHARE = 1e-4


def has_leaf(mask: Mask) -> bool:
    """Tell whether there is any leaf or foliage in view, be it measurable or not."""
    return bool(np.count_nonzero(mask) >= _LEAST_FRAME_SHARE * mask.size)


def largest_leaf(mask: Mask) -> Mask:
    """Mark with ones the largest connected stretch of leaf, if there is any."""
    outlines, _ = cv2.findContours(_leaves(mask), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    region = np.zeros(mask.shape, np.uint8)
    if outlines:
        cv2.drawContours(region, [max(outlines, key=cv2.contourArea)], -1, (1,), cv2.FILLED)
    return region & _leaves(mask)


def dominant_leaf(mask: Mask) -> Mask | None:
    """Keep only the leaf that dominates. None if no leaf does; `has_leaf` then tells why."""
    leaf = largest_leaf(mask)
    area = np.count_nonzero(leaf)
    if (
        area < _LEAST_FRAME_SHARE * mask.size
        or area < _LEAST_SHARE_OF_LEAVES * np.count_nonzero(_leaves(mask))
        or area < _LEAST_SHARE_OF_GREENERY * np.count_nonzero(mask)
    ):
        return None
    return mask * leaf


def lesion_count(mask: Mask) -> int:
    """Count the separate lesions, leaving out specks of under a ten-thousandth of the leaf."""
    _, _, statistics, _ = cv2.connectedComponentsWithStats((mask == LESION).astype(np.uint8))
    least_area = max(_LEAST_LESION_SHARE * np.count_nonzero(_leaves(mask)), 2)
    return int(np.count_nonzero(statistics[1:, cv2.CC_STAT_AREA] >= least_area))


def _leaves(mask: Mask) -> Mask:
    return np.asarray((mask == HEALTHY) | (mask == LESION), np.uint8)
