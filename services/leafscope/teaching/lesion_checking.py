"""Scores corrections on held-out leaves, and decides whether teaching improved the segmenter."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from leafscope.domain.tissues import Tissue
from leafscope.imaging.pixels import Mask
from leafscope.severity.correction import Correction, pixel_features
from leafscope.severity.segmentation import percent_of, tissues_in
from leafscope.severity.thresholds import SegmenterThresholds
from leafscope.teaching.marked_leaves import STROKES_FROM, Sample
from leafscope.teaching.masks import LESION

# With a few leaves, a small gain is as likely to be luck.
_MOST_ERROR_LEFT = 0.7
_LEAST_GAIN = 0.5
_LEAST_GAIN_BY_STROKES = 8
"""Strokes miss the borders, where a change does most, so they must show a larger fault."""
_TIE = 0.1
_CHECKED_MARKS = 20_000


@dataclass(frozen=True)
class SampleResult:
    """One sample's measured severity and its error, under one correction."""

    percent: float
    marks_wrong: float | None
    """The percentage of the marked pixels that it labels otherwise, if there are any."""
    error: float
    """That, plus the points by which it misses the sample's rating."""
    tissues: tuple[Mask, ...]
    """The tissue mask of each leaf's band."""


def measure_sample(
    sample: Sample, corrections: Sequence[Correction], thresholds: SegmenterThresholds
) -> list[SampleResult]:
    """Measure a sample with each of several corrections."""
    by_leaf = []
    layers = [
        (each, thresholds.when_taught() if each.weights.any() else thresholds)
        for each in corrections
    ]
    for leaf in sample.leaves:
        terms = pixel_features(leaf.scores)
        by_leaf.append([tissues_in(leaf.scores, each.log_odds(terms), own) for each, own in layers])
    return [_result(sample, tissues) for tissues in zip(*by_leaf, strict=True)]


def typical_error(results: Sequence[SampleResult]) -> float:
    """The root mean square of the results' errors."""
    return float(np.sqrt(np.mean([each.error**2 for each in results])))


def helps(
    samples: Sequence[Sample], before: Sequence[SampleResult], after: Sequence[SampleResult]
) -> bool:
    """Whether the error falls clearly, and for at least twice as many samples as it rises for."""
    old, new = typical_error(before), typical_error(after)
    # A sample that was right and stays so, such as a healthy leaf, speaks for neither.
    gains = [first.error - second.error for first, second in zip(before, after, strict=True)]
    better, worse = (sum(sign * gain > _TIE for gain in gains) for sign in (1, -1))
    least_gain = _LEAST_GAIN_BY_STROKES if all(map(_is_stroked, samples)) else _LEAST_GAIN
    falls = new <= min(_MOST_ERROR_LEFT * old, old - least_gain)
    return falls and better >= max(2 * worse, 2)


def _is_stroked(sample: Sample) -> bool:
    """Whether all that is known of it is marks on a small part of its leaf."""
    return sample.percent is None and sample.leaves[0].unmarked_share > STROKES_FROM


def _result(sample: Sample, tissues: tuple[Mask, ...]) -> SampleResult:
    areas = [leaf.area for leaf in sample.leaves]
    percent = float(np.average([percent_of(each) for each in tissues], weights=areas))
    wrong = np.concatenate(
        [
            ((each >= Tissue.DEAD) != (leaf.marks == LESION)).take(leaf.draw_marks(_CHECKED_MARKS))
            for leaf, each in zip(sample.leaves, tissues, strict=True)
        ]
    )
    marks_wrong = 100 * float(wrong.mean()) if wrong.size else None
    missed = 0 if sample.percent is None else abs(percent - sample.percent)
    return SampleResult(percent, marks_wrong, missed + (marks_wrong or 0), tissues)
