"""Find the one leaf to measure in a class mask, and its lesions."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging import Pixels, resize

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
_CANOPY_GRID = (64, 64)
_CANOPY_GAP_DEPTH = 0.135
_CANOPY_RAGGEDNESS = 1.8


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


def is_canopy(pixels: Pixels, mask: Mask) -> bool:
    """Tell whether the largest stretch of leaf is really many leaves that overlap.

    A canopy runs out of the frame, and has a ragged outline or dark gaps between its leaves. One
    leaf that fills the frame has neither, and one that is merely wrinkled keeps a simple outline.
    """
    leaf = largest_leaf(mask)
    rim_share = np.concatenate([leaf[0], leaf[-1], leaf[:, 0], leaf[:, -1]]).mean()
    if rim_share < 0.08:
        return False
    if (raggedness := _raggedness(leaf)) > _CANOPY_RAGGEDNESS:
        return True
    if rim_share < 0.45 and raggedness < 1.5:
        return False
    light = np.log(resize(pixels, *_CANOPY_GRID)[..., 1].astype(np.float32) + 20)
    gaps = cv2.morphologyEx(light, cv2.MORPH_BLACKHAT, np.ones((7, 7), np.uint8))
    coarse = cv2.resize(mask * leaf, _CANOPY_GRID, interpolation=cv2.INTER_NEAREST)
    inside = cv2.erode(coarse, np.ones((3, 3), np.uint8)) > 0
    # Dark lesions would pass for gaps.
    return bool(np.sum(gaps[inside & (coarse == HEALTHY)]) > _CANOPY_GAP_DEPTH * np.sum(inside))


def fill_lesions(mask: Mask) -> Mask:
    """Count as lesion what a lesion encloses: a dead centre looks like soil, or has fallen out."""
    filled = mask.copy()
    outlines, hierarchy = cv2.findContours(_leaves(mask), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    for hole in (each for index, each in enumerate(outlines) if hierarchy[0, index, 3] >= 0):
        columns, rows = hole.reshape(-1, 2).astype(np.intp).T
        if np.mean(mask[rows, columns] == LESION) > 0.6:
            cv2.drawContours(filled, [hole], -1, (LESION,), cv2.FILLED)
    return np.asarray(cv2.copyTo(mask, (mask == HEALTHY).view(np.uint8), filled), np.uint8)


def lesion_count(mask: Mask) -> int:
    """Count the separate lesions, leaving out specks of under a ten-thousandth of the leaf."""
    lesions = mask == LESION
    areas = np.bincount(
        np.asarray(cv2.connectedComponents(lesions.view(np.uint8))[1], np.int32)[lesions]
    )
    least_area = max(_LEAST_LESION_SHARE * np.count_nonzero(_leaves(mask)), 2)
    return int(np.count_nonzero(areas >= least_area))


def _leaves(mask: Mask) -> Mask:
    return np.asarray((mask == HEALTHY) | (mask == LESION)).view(np.uint8)


def _raggedness(leaf: Mask) -> float:
    """The length of the outline, around holes too, over that of its hull."""
    outlines, _ = cv2.findContours(leaf, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    length = sum(cv2.arcLength(outline, True) for outline in outlines)
    return length / max(cv2.arcLength(cv2.convexHull(np.vstack(outlines)), True), 1)
