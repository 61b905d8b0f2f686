"""Segments a leaf: labels each pixel as background, healthy, dead, yellow or covered."""

import cv2
import numpy as np

from leafscope.domain.leaves import Leaf
from leafscope.domain.tissues import Segmentation, Tissue
from leafscope.imaging.pixels import Mask, Plane
from leafscope.models.bundle import Bundle
from leafscope.models.runtime import Runtime
from leafscope.severity import blades
from leafscope.severity.brightness import with_leaf_brightness
from leafscope.severity.colour_vote import colour_log_odds
from leafscope.severity.correction import Correction, pixel_features
from leafscope.severity.scores import LeafScores
from leafscope.severity.thresholds import SegmenterThresholds, thresholds_of
from leafscope.severity.tiling import RotatedBox, TileLayout

_TOO_SMALL = (
    "The leaf has too few pixels to measure. Photograph it closer, or scan it at a higher "
    "resolution."
)
_DOUBTFUL_OUTLINE = (
    "The leaf's outline is unclear, so a percentage could be wrong. Photograph the leaf flat, on "
    "a plain background."
)


class Segmenter:
    """Runs a segmenter bundle on leaves that the finder outlined. Threads may share it."""

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.bundle, self._network, self._runtime = bundle, bundle.manifest.passes[0], runtime
        self.thresholds, self.correction = thresholds_of(bundle), Correction.of(bundle)

    def segment(self, leaf: Leaf) -> Segmentation | str:
        """Segment a leaf, or return the reason that it cannot be measured."""
        scores = self.score(leaf)
        if isinstance(scores, str):
            return scores
        log_odds = self.log_odds(scores)
        thresholds = self.thresholds.when_taught() if self.correction else self.thresholds
        band = tissues_in(scores, log_odds, thresholds)
        tissues = scores.region.mask_from(band, scores.layout, leaf.mask.shape)
        if not tissues.any():
            return _TOO_SMALL
        return Segmentation(tissues, self._interval(scores, log_odds, percent_of(tissues)))

    def score(self, leaf: Leaf) -> LeafScores | str:
        """Run the network on a leaf and refine its outline, or return why that cannot be done."""
        thresholds = self.thresholds
        if cv2.countNonZero(leaf.mask) <= thresholds.least_leaf_pixels:
            return _TOO_SMALL
        region = RotatedBox.around(leaf.mask)
        layout = TileLayout.fitting(self._network.input_size, thresholds.most_looks, *region.sides)
        pixels = region.pixels_in(leaf.pixels, layout)
        # Zero is beyond the cut-out, where the band shows only a mirror image.
        places = region.mask_in(leaf.mask + np.uint8(1), layout)
        outline = (places > 1).view(np.uint8)
        if thresholds.leaf_brightness:
            pixels = with_leaf_brightness(pixels, outline, thresholds.leaf_brightness)

        outputs = self._runtime.run(self._network.name, layout.cut(pixels).astype(np.float32))
        background, healthy, *kinds = cv2.split(layout.join(outputs["logits"]))
        lesion, kind = _any_of(kinds)
        leaf_log_odds = np.where(places > 0, np.maximum(healthy, lesion) - background, -np.inf)
        blade = blades.refine_outline(
            outline, leaf_log_odds, thresholds.edge_reach, thresholds.outline_trust
        )
        if np.sum(blade & outline) <= thresholds.least_overlap * np.sum(blade | outline):
            return _DOUBTFUL_OUTLINE
        blade -= blades.stalk_of(blade)
        vote = colour_log_odds(pixels, blade, lesion - healthy) + thresholds.colour_offset
        log_odds = (1 - thresholds.colour_weight) * (
            lesion - healthy
        ) + thresholds.colour_weight * vote
        return LeafScores(region, layout, pixels, blade, log_odds, kind, outputs.get("features"))

    def log_odds(self, scores: LeafScores) -> Plane:
        """Each pixel's log-odds for lesion, with the bundle's taught correction if it has one."""
        return (
            self.correction.log_odds(pixel_features(scores)) if self.correction else scores.log_odds
        )

    def _interval(
        self, scores: LeafScores, log_odds: Plane, percent: float
    ) -> tuple[float, float] | None:
        shift, padding = self.thresholds.interval_log_odds, self.thresholds.interval_padding
        if padding is None:
            return None
        on_blade = log_odds[scores.blade > 0] - self.thresholds.lesion_margin
        fewer = percent - 100 * np.mean((on_blade > 0) & (on_blade <= shift))
        more = percent + 100 * np.mean((on_blade <= 0) & (on_blade > -shift))
        low, high = max(fewer, 0) ** 0.5 - padding, more**0.5 + padding
        return float(max(low, 0) ** 2), float(min(high**2, 100))


def tissues_in(scores: LeafScores, log_odds: Plane, thresholds: SegmenterThresholds) -> Mask:
    """Threshold a leaf's scores into a tissue mask, with hysteresis.

    A lesion needs a pixel above `lesion_centre`, and then extends down to `lesion_margin`.
    """
    candidates = scores.blade & (log_odds > thresholds.lesion_margin)
    lesions = blades.regions_touching(candidates, log_odds > thresholds.lesion_centre) > 0
    tissues = np.where(lesions, scores.kinds, scores.blade)
    tissues[blades.dead_centres(scores.blade, lesions)] = Tissue.DEAD
    return tissues


def percent_of(tissues: Mask) -> float:
    """The severity of a tissue mask: lesion pixels as a percentage of leaf pixels."""
    return 100 * np.count_nonzero(tissues >= Tissue.DEAD) / np.count_nonzero(tissues)


def _any_of(logits: list[cv2.typing.MatLike]) -> tuple[Plane, Mask]:
    """The logit of all kinds of lesion together, and the likeliest kind."""
    stacked = np.array(logits, np.float32)
    highest = stacked.max(axis=0)
    kinds = stacked.argmax(axis=0).astype(np.uint8) + np.uint8(Tissue.DEAD)
    return highest + np.log(np.exp(stacked - highest).sum(axis=0)), kinds
