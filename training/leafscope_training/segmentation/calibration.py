"""Validates a newly trained segmenter, and calibrates the width of its severity interval."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from leafscope.domain.leaves import Outline, Scene
from leafscope.domain.tissues import Tissue
from leafscope.errors import SetupError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging.decoding import read
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import resize_mask
from leafscope.leaves.cutting import SearchedPhoto
from leafscope.models.bundle import Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.manifest import Manifest
from leafscope.severity.segmentation import Segmenter, percent_of
from leafscope.severity.thresholds import SegmenterThresholds
from leafscope_training.evaluation.severity import concordance
from leafscope_training.segmentation.examples import LEAF_BRIGHTNESS
from leafscope_training.segmentation.labels import ANY_LESION, is_leaf
from leafscope_training.segmentation.published import published_labels
from leafscope_training.segmentation.sources import TrainingPhoto

THRESHOLDS = SegmenterThresholds(
    most_looks=4,
    leaf_brightness=LEAF_BRIGHTNESS,
    colour_weight=0.7,
    colour_offset=0.5,
    lesion_centre=1.8,
    lesion_margin=0,
    outline_trust=2,
    least_overlap=0.7,
    least_leaf_pixels=600,
    interval_log_odds=1.0,
    interval_padding=0,
)
"""Chosen on validation photos, and on crops that were left out of training."""

_COVERAGE = 0.9
_LEAST_MEASURED = 0.8
_LEAST_DICE = 0.5


@dataclass(frozen=True)
class _CheckedLeaf:
    """One validation leaf as it was measured."""

    crop: str
    true: float
    found: float
    interval: tuple[float, float]
    shared: float
    """The percentage of the leaf that is lesion in both masks."""


def calibrated(draft: Bundle, validation: Sequence[TrainingPhoto]) -> Manifest:
    """Return the manifest with thresholds and validation figures, or refuse a failed model.

    The leaves are outlined by their masks, so that the result does not depend on a finder.
    """
    manifest = draft.manifest.model_copy(update={"thresholds": THRESHOLDS.model_dump()})
    segmenter = Segmenter(replace(draft, manifest=manifest), LiteRTRuntime(draft))
    leaves = [each for each in in_parallel(lambda s: _check_leaf(segmenter, s), validation) if each]
    lesions = sum(each.true + each.found for each in leaves)
    dice = 2 * sum(each.shared for each in leaves) / lesions if lesions else 0
    if len(leaves) < _LEAST_MEASURED * len(validation) or dice < _LEAST_DICE:
        raise SetupError(
            f"the segmenter does not work, so no bundle was written: it measured {len(leaves)} of "
            f"{len(validation)} val leaves, and its lesions overlap theirs with a Dice score of "
            f"{dice:.2f}, where {_LEAST_DICE} is needed. Train it for more epochs or on more "
            "masks, with lesions in the val masks; or use `leafscope teach lesions`, which needs "
            "only a few leaves"
        )

    figures = {"lesion_dice": dice}
    crops = {each.crop: [t for t in leaves if t.crop == each.crop] for each in leaves}
    for crop, own in sorted(crops.items()):
        figures[f"{crop}_ccc"] = concordance([t.true for t in own], [t.found for t in own])
    # A user's crop is seldom one that it was trained on, so the hardest crop sets the width.
    padding = max(_padding(own) for own in crops.values())
    thresholds = manifest.thresholds | {"interval_padding": round(padding, 3)}
    figures = {name: round(figure, 4) for name, figure in figures.items()}
    return manifest.model_copy(update={"thresholds": thresholds, "figures": figures})


def _padding(leaves: Sequence[_CheckedLeaf]) -> float:
    """The least widening with which the intervals hold the truth (split conformal prediction)."""
    true = np.sqrt([each.true for each in leaves])
    low, high = np.sqrt([each.interval for each in leaves]).T
    misses = np.maximum(low - true, true - high).clip(min=0)
    level = min(_COVERAGE * (1 + 1 / len(leaves)), 1)
    return float(np.quantile(misses, level, method="higher"))


def _check_leaf(segmenter: Segmenter, source: TrainingPhoto) -> _CheckedLeaf | None:
    assert source.mask is not None
    pixels = read(source.path)
    labels = published_labels(source.mask, pixels.shape)
    if not (leaf := is_leaf(labels)).any():
        return None
    cut = SearchedPhoto.search(Photo.of(pixels), lambda _: Scene((Outline.of(leaf),))).cut(1)
    found = segmenter.segment(cut.leaf)
    if isinstance(found, str) or found.interval is None:
        return None
    true = resize_mask(labels[cut.placement.window.slices], found.tissues.shape) == ANY_LESION
    shared = np.sum(true & (found.tissues >= Tissue.DEAD)) / np.count_nonzero(found.tissues)
    true_percent = 100 * np.sum(labels == ANY_LESION) / leaf.sum()
    return _CheckedLeaf(
        source.crop, true_percent, percent_of(found.tissues), found.interval, 100 * shared
    )
