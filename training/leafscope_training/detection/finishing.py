"""Completes a finder's bundle with its thresholds, and with figures from the validation photos."""

from dataclasses import asdict
from pathlib import Path

from leafscope.leaves.finder import Finder
from leafscope.leaves.thresholds import FinderThresholds
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope_training.dataset.outlined import outlined_photos
from leafscope_training.detection.overlap import field_figures

THRESHOLDS = FinderThresholds(
    foliage=0.5,
    sure_foliage=0.95,
    even_ground=0.016,
    field=0.5,
    leaf=0.5,
    border=0.15,
    field_border=0.5,
    border_reach=0.05,
    clear_border=0.55,
    neck=0.75,
    slender=5,
    confidence=0.75,
    field_confidence=0.75,
    field_margin=0.08,
    second_look=0.98,
    least_area=0.0001,
    least_share=0.04,
    least_field_share=0.3,
    least_part=0.12,
    fills_frame=0.92,
    suspicion=0.25,
    window_lengths=1.35,
    window_widths=17,
    least_window=128,
    least_zoom=1.6,
    square_contrast=30,
    square_fill=0.9,
    square_aspect=1.15,
    square_cover=0.8,
    least_square_side=14,
)
"""Chosen on validation photos, and on sheets composed from them."""


def finished(draft: Bundle, data: Path) -> Manifest:
    """Return the draft's manifest with the thresholds and the validation figures added."""
    manifest = draft.manifest.model_copy(update={"thresholds": asdict(THRESHOLDS)})
    finder = Finder.load(Bundle.seal(draft.folder, manifest).folder)
    figures = field_figures(finder, outlined_photos(data, "val"))
    return manifest.model_copy(update={"figures": figures})
