"""Computes leaf and lesion areas from a tissue mask, and adds up the areas of several leaves."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from leafscope.domain.measurements import Lesion, Measurement
from leafscope.domain.tissues import Segmentation, Tissue
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Mask

_LEAST_LESION_SHARE = 1e-4
_LEAST_LESION_PIXELS = 2


def measure_areas(segmentation: Segmentation, window: Box, photo: Box) -> Measurement:
    """Measure each tissue and lesion in a mask that covers the part `window` of the photo."""
    tissues = segmentation.tissues
    pixel_area = window.width * window.height / tissues.size
    areas = {kind: pixel_area * int(np.count_nonzero(tissues == kind)) for kind in Tissue}
    return Measurement(
        photo_area=photo.width * photo.height,
        leaf_area=pixel_area * int(np.count_nonzero(tissues)),
        dead_area=areas[Tissue.DEAD],
        yellow_area=areas[Tissue.YELLOW],
        covered_area=areas[Tissue.COVERED],
        lesions=_lesions(tissues, window, pixel_area),
        interval=segmentation.interval,
    )


def pooled(leaves: Sequence[Measurement]) -> Measurement:
    """Add up the measurements of a photo's leaves: all lesion area over all leaf area."""
    intervals = [each.interval for each in leaves if each.interval]
    interval = None
    if len(intervals) == len(leaves):
        # The leaves of one photo tend to err the same way, so pooling does not narrow the range.
        low, high = np.average(intervals, axis=0, weights=[each.leaf_area for each in leaves])
        interval = float(low), float(high)
    return replace(
        leaves[0],
        leaf_area=sum(each.leaf_area for each in leaves),
        dead_area=sum(each.dead_area for each in leaves),
        yellow_area=sum(each.yellow_area for each in leaves),
        covered_area=sum(each.covered_area for each in leaves),
        lesions=_largest_first([lesion for each in leaves for lesion in each.lesions]),
        interval=interval,
    )


def _lesions(tissues: Mask, window: Box, pixel_area: float) -> tuple[Lesion, ...]:
    """The separate lesions, leaving out specks of under a ten-thousandth of the leaf."""
    lesioned = np.asarray(tissues >= Tissue.DEAD).view(np.uint8)
    regions = np.asarray(cv2.connectedComponentsWithStats(lesioned)[2])[1:]
    least = max(_LEAST_LESION_SHARE * np.count_nonzero(tissues), _LEAST_LESION_PIXELS)
    frame = frame_of(tissues.shape)
    return _largest_first(
        [
            Lesion(Box(x, y, x + width, y + height).mapped(frame, window), pixels * pixel_area)
            for x, y, width, height, pixels in regions[regions[:, -1] >= least].tolist()
        ]
    )


def _largest_first(lesions: list[Lesion]) -> tuple[Lesion, ...]:
    return tuple(sorted(lesions, key=lambda lesion: -lesion.area))
