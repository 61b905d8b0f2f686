"""Separates touching leaves: turns the finder's probability maps into one outline a leaf.

A region of leaf is cut along every faint sign of a border. The parts are then joined again, unless
they meet at a neck or along a clear border, since a midrib or a fold can look like a faint one.
"""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.domain.leaves import Outline
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Mask, Plane
from leafscope.leaves.network import FinderOutput
from leafscope.leaves.thresholds import FinderThresholds

_Numbers = NDArray[np.int32]
"""For each pixel, the number of its part, or zero."""


def separate_leaves(output: FinderOutput, limits: FinderThresholds) -> list[Outline]:
    """Threshold the network's output, and return an outline without holes for each leaf."""
    leaves = []
    for clump in regions(output.leaf > limits.leaf, limits.least_area * output.leaf.size):
        border = output.border[clump.box.slices]
        if border.max() < limits.border:  # Nothing could cut it.
            leaves.append(Outline(clump.box, _without_holes(clump.mask)))
            continue
        parts = _rejoined(_cut(clump.mask, border, limits), border, limits)
        for number in np.flatnonzero(np.bincount(parts.ravel())[1:]) + 1:
            leaf = Outline.of(_without_holes(np.equal(parts, number).view(np.uint8)))
            leaves.append(Outline(leaf.box.mapped(frame_of(parts.shape), clump.box), leaf.mask))
    return leaves


def regions(mask: NDArray[np.bool_], least_area: float) -> Iterator[Outline]:
    """Yield the connected components of a mask that have at least `least_area` pixels."""
    # Tracing and filling each one is several times as fast as labelling every pixel.
    whole = mask.view(np.uint8)
    contours, hierarchy = cv2.findContours(whole, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for index in reversed(range(len(contours))):
        left, top, width, height = cv2.boundingRect(contours[index])
        is_hole = hierarchy[0, index, 3] >= 0
        if is_hole or width * height < least_area:
            continue
        box = Box(left, top, left + width, top + height)
        part, start = whole[box.slices].copy(), (contours[index][0, 0] - (left, top)).tolist()
        if cv2.floodFill(part, None, start, (2,), flags=8)[0] >= least_area:
            yield Outline(box, np.equal(part, 2).view(np.uint8))


def area(outline: Outline) -> int:
    """The area of an outline, in pixels."""
    return cv2.countNonZero(outline.mask)


def thickness(mask: Mask) -> float:
    """The diameter of the largest circle that fits in a mask, in pixels."""
    return 2 * float(cv2.distanceTransform(np.pad(Outline.of(mask).mask, 1), cv2.DIST_L2, 3).max())


def _cut(clump: Mask, border: Plane, limits: FinderThresholds) -> _Numbers:
    """Split touching leaves along their borders, and give each pixel to the nearest large part."""
    # A border is widened, since the network often sees only a part of where two leaves meet.
    clearance = cv2.distanceTransform((border < limits.border).view(np.uint8), cv2.DIST_L2, 3)
    inside = clump & (clearance > limits.border_reach * thickness(clump))
    _, numbers, statistics, _ = cv2.connectedComponentsWithStats(inside)
    areas = statistics[1:, cv2.CC_STAT_AREA]
    cores = 1 + np.flatnonzero(areas >= limits.least_part * areas.max(initial=0))
    if len(cores) < 2:
        return clump.astype(np.int32)
    outside = np.isin(numbers, cores, invert=True).view(np.uint8)
    _, nearest = cv2.distanceTransformWithLabels(outside, cv2.DIST_L2, 3)
    return np.asarray(nearest * clump, np.int32)


def _rejoined(parts: _Numbers, border: Plane, limits: FinderThresholds) -> _Numbers:
    """Merge the parts that belong to one leaf, by giving them one number."""
    leaf_of = np.arange(parts.max() + 1, dtype=np.int32)
    for pair, seam in _seams(parts, border):
        masks = [np.equal(parts, number).view(np.uint8) for number in pair]
        widths = [thickness(mask) for mask in masks]
        at_neck = len(seam) < limits.neck * min(widths)
        # A border beside a thin blade covers its whole width, and so cuts it across.
        slender = all(m.sum() > limits.slender * w**2 for m, w in zip(masks, widths, strict=True))
        across_blade = slender and len(seam) < limits.slender / 2 * max(widths)
        if not at_neck and (across_blade or seam.mean() < limits.clear_border):
            leaf_of[leaf_of == leaf_of[pair[1]]] = leaf_of[pair[0]]
    return leaf_of[parts]


def _seams(parts: _Numbers, border: Plane) -> Iterator[tuple[tuple[int, int], Plane]]:
    """Each pair of parts that meet, and the border's probability at each pixel of their seam."""
    highest = cv2.dilate(
        parts.astype(np.uint16), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    )
    on_seam = (parts > 0) & (highest > parts)
    own, other, probabilities = parts[on_seam], highest[on_seam], border[on_seam]
    for low, high in sorted(set(zip(own.tolist(), other.tolist(), strict=True))):
        yield (low, high), probabilities[(own == low) & (other == high)]


def _without_holes(mask: Mask) -> Mask:
    """Fill the largest part of a mask. A hole may be a lesion of the background's colour."""
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    filled = np.zeros_like(mask)
    cv2.drawContours(filled, [max(contours, key=cv2.contourArea)], 0, (1,), cv2.FILLED)
    return filled
