"""Measures the leaves of a photo: each by itself, and then all of them together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from leafscope.domain.leaves import Leaf, Outline, Placement, Scene
from leafscope.domain.measurements import MeasuredLeaf, MeasuredPhoto, Severity
from leafscope.domain.options import MeasureOptions
from leafscope.execution.parallel import map_with_help
from leafscope.gateway.backends import SeverityBackend
from leafscope.imaging import Pixels
from leafscope.imaging.boxes import frame_of
from leafscope.imaging.photo import Photo
from leafscope.imaging.quality import quality_problem
from leafscope.leaves.cutting import CutLeaf, SearchedPhoto
from leafscope.leaves.scale import cm2_per_pixel
from leafscope.severity import areas, pictures
from leafscope.severity.grading import graded
from leafscope.severity.methods import DEFAULT_METHOD, method_named
from leafscope.severity.repainting import repainted
from leafscope.severity.rules import Rule

_NO_LEAF = "No leaf was found. Photograph leaves close up, on a plain background if you can."
_NO_SINGLE_LEAF = (
    "No single leaf can be told apart. Photograph one leaf close up, or give the region that "
    "holds it."
)


@dataclass(frozen=True)
class GradedLeaf:
    """A measured leaf, with the rule that graded it, if it has a severity."""

    measured: MeasuredLeaf
    rule: Rule | None = None


def measure_photo(
    photo: Photo,
    severity: SeverityBackend,
    options: MeasureOptions = MeasureOptions(),  # noqa: B008 (it is frozen)
    *,
    label: str = "",
    method: str = "",
) -> MeasuredPhoto:
    """Find, measure and grade every leaf. `label` only picks the grading rule."""
    method = method_named(method)
    by_network = method == DEFAULT_METHOD
    find = partial(severity.find_leaves, references=bool(options.reference_cm2))
    searched = SearchedPhoto.search(photo, find if by_network else _whole_picture, options.region)
    measurer = LeafMeasurer(searched, severity, options, method)

    def measure(number: int) -> GradedLeaf:
        cut = searched.cut(number) if by_network else _uncut(searched)
        return measurer.measure(cut, label, check_label=True)

    return measurer.summed_up(map_with_help(measure, searched.numbers))


class LeafMeasurer:
    """Measures the leaves of one photo. Threads may share it."""

    def __init__(
        self,
        searched: SearchedPhoto,
        severity: SeverityBackend,
        options: MeasureOptions,
        method: str = DEFAULT_METHOD,
    ) -> None:
        self._searched, self._severity = searched, severity
        self._options, self._method = options, method
        # The other methods count the background as leaf, so their areas would mean nothing.
        by_network = method == DEFAULT_METHOD
        self._flaw = quality_problem(searched.picture) if by_network else ""
        has_areas = by_network and searched.numbers
        self._scale = cm2_per_pixel(searched, options) if has_areas else None

    def measure(self, cut: CutLeaf, label: str, check_label: bool = False) -> GradedLeaf:
        """Segment, measure and grade one leaf."""
        # A picture that is mostly white paper can look colourless although its leaves are not.
        if self._flaw and quality_problem(cut.leaf.pixels):
            return unmeasured(cut, self._flaw)
        segmented = self._severity.segment_leaf(cut.leaf, label, self._method, check_label)
        if isinstance(segmentation := segmented.segmentation, str):
            return unmeasured(cut, segmentation)
        if (marks := self._options.marks) is not None:
            photo = self._searched.photo.frame
            segmentation = repainted(segmentation, marks, cut.placement.window, photo)
        if not segmentation.tissues.any():
            return unmeasured(cut, _NO_LEAF)
        measurement = replace(
            areas.measure_areas(segmentation, cut.placement.window, self._searched.photo.frame),
            cm2_per_pixel=self._scale,
            method=self._method,
            model=segmented.model,
        )
        severity = Severity(measurement, graded(segmented.rule, measurement.percent))
        leaf = MeasuredLeaf(cut.placement, segmentation.tissues, severity)
        return GradedLeaf(leaf, segmented.rule)

    def summed_up(self, leaves: Sequence[GradedLeaf], leading: int = 0) -> MeasuredPhoto:
        """Pool the measured leaves, and draw the pictures that were asked for.

        The total is graded by the rule of the leaf at index `leading`, or else of the first
        measured leaf.
        """
        if not leaves:
            absence = _NO_SINGLE_LEAF if self._searched.scene.cluttered else _NO_LEAF
            return MeasuredPhoto(reason=self._flaw or absence)
        photo, measured = self._searched.photo, tuple(each.measured for each in leaves)
        overlay = self._overlay(measured) if self._options.include_overlay else None
        rule = next((each.rule for each in (leaves[leading], *leaves) if each.rule), None)
        if rule is None:
            reason = measured[leading].reason
            return MeasuredPhoto(leaves=measured, reason=reason, overlay_jpeg=overlay)
        total = areas.pooled([each.severity.measurement for each in measured if each.severity])
        mask = pictures.mask_png(photo.frame, measured) if self._options.include_mask else None
        return MeasuredPhoto(
            leaves=measured,
            severity=Severity(total, graded(rule, total.percent)),
            overlay_jpeg=overlay,
            mask_png=mask,
        )

    def _overlay(self, leaves: Sequence[MeasuredLeaf]) -> bytes:
        searched = self._searched
        used = searched.scene.square_boxes if self._options.reference_cm2 else ()
        squares = [box.mapped(frame_of(searched.picture.shape), searched.area) for box in used]
        return pictures.overlay_jpeg(searched.photo, leaves, squares)


def unmeasured(cut: CutLeaf, reason: str) -> GradedLeaf:
    """Make the result for a leaf that has no severity, with the reason."""
    return GradedLeaf(MeasuredLeaf(cut.placement, cut.leaf.mask, reason=reason))


def _whole_picture(pixels: Pixels) -> Scene:
    return Scene((Outline.of(np.ones(pixels.shape[:2], np.uint8)),))


def _uncut(searched: SearchedPhoto) -> CutLeaf:
    leaf = Leaf(searched.picture, searched.scene.outlines[0].mask)
    return CutLeaf(leaf, Placement(1, searched.area, searched.area))
