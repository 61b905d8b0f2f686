"""Measures severity straight from a user's own mask, for `--from-masks`. No model is run."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from leafscope.domain.leaves import Outline, Placement
from leafscope.domain.measurements import MeasuredLeaf, MeasuredPhoto, Severity
from leafscope.domain.options import MeasureOptions
from leafscope.domain.tissues import Segmentation
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Mask
from leafscope.leaves.ordering import in_reading_order
from leafscope.leaves.scale import cm2_at
from leafscope.severity import areas, pictures
from leafscope.severity.grading import graded
from leafscope.severity.rules import Rule
from leafscope.teaching.masks import UNMARKED, exceeds_brush_edges, read_mask

METHOD = "mask"
# A patch that is this much smaller than the largest one is a slip of the brush, not a leaf.
_LEAST_LEAF_SHARE = 0.005


def measure_mask(photo: Photo, path: Path, rule: Rule, options: MeasureOptions) -> MeasuredPhoto:
    """Measure and grade each separate patch of leaf in the mask file at `path`."""
    mask, dpi = _finished(path, photo.frame), options.dpi or photo.dpi
    leaves = []
    for number, outline in enumerate(in_reading_order(_patches(mask)), start=1):
        tissues = mask[outline.box.slices] * outline.mask
        box = outline.box.mapped(frame_of(mask.shape), photo.frame)
        measurement = replace(
            areas.measure_areas(Segmentation(tissues), box, photo.frame),
            cm2_per_pixel=cm2_at(dpi),
            method=METHOD,
        )
        severity = Severity(measurement, graded(rule, measurement.percent))
        leaves.append(MeasuredLeaf(Placement(number, box, box), tissues, severity))
    if not leaves:
        return MeasuredPhoto(reason="The mask marks no leaf.")
    total = areas.pooled([each.severity.measurement for each in leaves if each.severity])
    return MeasuredPhoto(
        leaves=tuple(leaves),
        severity=Severity(total, graded(rule, total.percent)),
        overlay_jpeg=pictures.overlay_jpeg(photo, leaves) if options.include_overlay else None,
    )


def _finished(path: Path, photo: Box) -> Mask:
    if not path.is_file():
        raise InvalidInputError(f"there is no mask {path}; name each mask as `--masks` does")
    mask = read_mask(path, photo)
    unmarked = mask == UNMARKED
    if exceeds_brush_edges(unmarked, mask > 0):
        raise InvalidInputError(
            f"{path} is partly transparent or white, so it is not finished; paint the background "
            "black, or use its strokes with `leafscope teach lesions`"
        )
    if not unmarked.any():
        return mask
    # Each unmarked pixel takes the value of the nearest marked one.
    _, nearest = cv2.distanceTransformWithLabels(
        unmarked.view(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(mask[~unmarked][np.asarray(nearest, np.int32) - 1], np.uint8)


def _patches(mask: Mask) -> list[Outline]:
    _, numbered, statistics, _ = cv2.connectedComponentsWithStats(mask)
    rows = np.asarray(statistics)[1:].tolist()
    least = _LEAST_LEAF_SHARE * max((row[-1] for row in rows), default=0)
    outlines = []
    for number, (left, top, width, height, area) in enumerate(rows, start=1):
        if area >= least:
            box = Box(left, top, left + width, top + height)
            outlines.append(Outline(box, np.asarray(numbered[box.slices] == number, np.uint8)))
    return outlines
