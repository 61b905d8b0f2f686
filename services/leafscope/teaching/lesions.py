"""Runs `teach lesions`: adapts the segmenter to a few rated or marked leaves."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from leafscope.errors import InvalidInputError
from leafscope.execution.parallel import in_parallel
from leafscope.leaves.finder import Finder
from leafscope.models.bundle import Bundle
from leafscope.models.loading import load
from leafscope.severity.correction import Correction
from leafscope.severity.segmentation import Segmenter
from leafscope.severity.thresholds import SegmenterThresholds
from leafscope.teaching.bundles import taught_bundle, taught_manifest
from leafscope.teaching.lesion_checking import SampleResult, helps, measure_sample, typical_error
from leafscope.teaching.lesion_fitting import (
    COLOUR,
    FEATURES,
    SHIFT,
    FitKind,
    PixelSample,
    draw_pixels,
    fit,
)
from leafscope.teaching.lesion_picture import before_and_after
from leafscope.teaching.marked_leaves import Sample, read_samples

PICTURE = "before-and-after.jpg"
LEAST_SAMPLES = 3
_MOST_FOLDS = 8
_COMPLEXITY_PENALTY = 1.15
"""A freer kind of fit is riskier, so it must beat a simpler one's error by this factor."""


@dataclass(frozen=True)
class BeforeAndAfter:
    """One sample's results before teaching, and after a fit that did not include it."""

    name: str
    rating: float | None
    before: SampleResult
    after: SampleResult


@dataclass(frozen=True)
class TeachingResult:
    """The taught bundle, with its cross-validated errors before and after teaching."""

    bundle: Bundle
    helped: bool
    """If not, the bundle measures exactly as the one that it started from."""
    error_before: float
    error_after: float
    comparisons: list[BeforeAndAfter]
    skipped: list[str]
    """Why each photo that could not be used was left out."""


def teach_lesions(folder: Path, out: Path, start: Path | None = None) -> TeachingResult:
    """Fit a correction to the ratings and masks in `folder`, and write a segmenter to `out`.

    It starts from the bundle in `start`, or from the shipped one. The bundle is written even where
    no correction helps.
    """
    base, runtime = load("segmentation", start)
    manifest, segmenter = taught_manifest(base, out), Segmenter(base, runtime)
    samples, skipped = read_samples(folder, Finder.load(), segmenter)
    if len(samples) < LEAST_SAMPLES:
        raise InvalidInputError(
            f"teaching needs at least {LEAST_SAMPLES} rated photos or marked leaves, so that it "
            f"can check itself, and {folder} has {len(samples)} that can be used"
            + "".join(f"\n{reason}" for reason in skipped)
        )
    taught, before, after = learn(samples, Correction.of(base), segmenter.thresholds)

    errors = typical_error(before), typical_error(after)
    figures = {"error_before": round(errors[0], 2), "error_taught": round(errors[1], 2)}
    if taught:  # The base's figures no longer describe it.
        manifest = manifest.model_copy(update={"figures": figures})
    with taught_bundle(base, manifest, out) as draft:
        if taught:
            taught.save(draft)
        rows = list(zip(samples, before, after, strict=True))
        (draft / PICTURE).write_bytes(before_and_after(rows))
    comparisons = [BeforeAndAfter(each.name, each.percent, old, new) for each, old, new in rows]
    return TeachingResult(Bundle.open(out), taught is not None, *errors, comparisons, skipped)


def learn(
    samples: Sequence[Sample], start: Correction | None, thresholds: SegmenterThresholds
) -> tuple[Correction | None, Sequence[SampleResult], Sequence[SampleResult]]:
    """Choose and fit a correction by cross-validation.

    Returns the correction, or None if none clearly helps, and each sample's held-out results before
    and after. Several kinds of fit are compared, and the best is fitted to all the samples.
    """
    pixels = list(in_parallel(draw_pixels, samples))
    initial = start or _no_correction(pixels)
    # A few percentages cannot settle the weights of the network's features, but marks can.
    has_marks = any(each.is_lesion.size for each in pixels)
    kinds = [SHIFT, COLOUR, FEATURES] if has_marks else [SHIFT, COLOUR]
    folds = min(len(samples), _MOST_FOLDS)

    def fitted(chosen: Sequence[PixelSample], kind: FitKind) -> Correction:
        return fit(chosen, initial, kind, thresholds.lesion_margin)

    without_fold = [
        [fitted([p for i, p in enumerate(pixels) if i % folds != fold], each) for each in kinds]
        for fold in range(folds)
    ]
    by_sample = in_parallel(
        lambda i: measure_sample(samples[i], [initial, *without_fold[i % folds]], thresholds),
        range(len(samples)),
    )
    before, *candidates = zip(*by_sample, strict=True)
    errors = [
        typical_error(each) * _COMPLEXITY_PENALTY**rank for rank, each in enumerate(candidates)
    ]
    best = int(np.argmin(errors))
    taught = fitted(pixels, kinds[best]) if helps(samples, before, candidates[best]) else None
    return taught, before, candidates[best]


def fit_unchecked(
    samples: Sequence[Sample], start: Correction | None, thresholds: SegmenterThresholds
) -> Correction:
    """Fit a correction with no cross-validation, for when there are too few marked leaves."""
    pixels = list(in_parallel(draw_pixels, samples))
    return fit(pixels, start or _no_correction(pixels), FEATURES, thresholds.lesion_margin)


def _no_correction(pixels: Sequence[PixelSample]) -> Correction:
    return Correction(np.zeros(len(pixels[0].anywhere), np.float32))
