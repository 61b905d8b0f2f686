"""Refines a leaf's mask: adjusts its edge, removes its stalk, and classifies its holes."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask

_BROAD_LEAF = 0.07
"""The least squared half-width over area of a leaf that can have a stalk; a circle has 0.32."""
_STALK_WIDTH = 0.13
"""The greatest width of a stalk, as a share of the leaf's width."""
_STALK_LENGTH = 1.6
"""The least length of a stalk, in those widths. A pointed tip is shorter."""
_RINGED = 0.6
"""The share of a hole's surroundings that must be lesion for the hole to be its dead centre."""


def refine_outline(
    outline: Mask, leaf_log_odds: NDArray[np.floating], reach: float, trust: float
) -> Mask:
    """Move the finder's outline to the segmenter's leaf edge, by at most `reach` outwards.

    `reach` is a share of the square root of the leaf's area. Deep inside the outline, the
    network's log-odds for leaf are raised by `trust`, so that only a clear hole is left out.
    """
    solid = _filled(outline)
    pixels = max(reach * cv2.countNonZero(solid) ** 0.5, 2)
    inside, outside = _depth(solid), _depth(1 - solid)
    seen = leaf_log_odds + trust * np.minimum(inside / pixels, 1) * outline > 0
    # Where leaf carries on past the reach it is a neighbour, and the finder's edge holds.
    neighbours = seen & (outside > pixels)
    beside_neighbour = _depth((~neighbours).view(np.uint8)) <= 1.5 * pixels
    blade = (seen & ((outline > 0) | ~beside_neighbour)).view(np.uint8)
    return regions_touching(blade, outline > 0)


def stalk_of(leaf: Mask) -> Mask:
    """Return a mask of a broad leaf's stalk (petiole). It is empty for a narrow leaf."""
    solid = _filled(leaf)
    depth = _depth(solid)
    half_width = float(depth.max())
    if not _BROAD_LEAF * cv2.countNonZero(solid) <= half_width**2 < solid.size:
        return np.zeros_like(leaf)
    radius = _STALK_WIDTH * half_width
    beyond_blade = _depth((depth <= radius).view(np.uint8)) - radius
    thin = leaf & (beyond_blade > 1.5)
    return regions_touching(thin, beyond_blade > 2 * radius * _STALK_LENGTH)


def dead_centres(blade: Mask, lesions: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Return a mask of the holes that are surrounded by lesion, which count as dead tissue.

    A lesion's centre may look like soil, or have fallen out.
    """
    holes = _filled(blade) - blade
    count, numbers = cv2.connectedComponents(holes)
    # The surroundings are a few pixels deep, since even a clean hole has a thin brown rim.
    widened = cv2.dilate(numbers.astype(np.float32), np.ones((9, 9), np.uint8)).astype(np.int32)
    around, diseased = (
        np.bincount(widened[where], minlength=count) for where in (blade > 0, lesions & (blade > 0))
    )
    ringed = diseased > _RINGED * around
    ringed[0] = False
    return np.asarray(ringed.take(np.asarray(numbers, np.int32)))


def regions_touching(mask: Mask, seeds: NDArray[np.bool_]) -> Mask:
    """Keep the connected regions of a mask that contain a pixel of `seeds`."""
    count, labelled = cv2.connectedComponents(mask)
    numbers = np.asarray(labelled, np.int32)
    kept = np.zeros(count, np.uint8)
    kept[numbers[seeds]] = 1
    kept[0] = 0
    return kept.take(numbers)


def _filled(mask: Mask) -> Mask:
    outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return np.asarray(cv2.drawContours(np.zeros_like(mask), outlines, -1, (1,), cv2.FILLED))


def _depth(mask: Mask) -> NDArray[np.float32]:
    """Each pixel's distance from the nearest zero."""
    return np.asarray(cv2.distanceTransform(mask, cv2.DIST_L2, 5), np.float32)
