"""Fits the segmenter's linear correction to rated percentages and to marked pixels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from leafscope.models.runtime import Floats
from leafscope.severity.correction import FIRST_FEATURE, Correction, pixel_features
from leafscope.teaching.marked_leaves import Sample
from leafscope.teaching.masks import LESION

_PIXELS = 3000
_SHARPNESSES = (0.6, 1.5)
"""A measurement counts whole pixels, which steep probabilities come close to. Gentle ones come
first, since under steep ones a lesion that the network is sure is healthy gives no gradient."""
_KEEPING = 0.15
"""How much unmarked pixels count beside marks of both kinds, which hold each other in check."""
_USUAL_ERROR = 0.3
_CAUTION = 4
"""The log-odds know more of other leaves than a few samples do, so their weight is held harder."""


@dataclass(frozen=True)
class FitKind:
    """Which of the correction's weights a fit may change, and its ridge penalty."""

    terms: slice
    """The terms of `pixel_features` whose weights may change."""
    penalty: float
    """On the squares of those changes."""


SHIFT = FitKind(slice(1), 0.01)
COLOUR = FitKind(slice(FIRST_FEATURE), 0.08)
FEATURES = FitKind(slice(None), 0.02)


@dataclass(frozen=True)
class PixelSample:
    """The features of random pixels of a sample, shaped (features, pixels), with their targets."""

    anywhere: Floats
    percent: float | None
    marked: Floats
    is_lesion: NDArray[np.bool_]
    unmarked_share: float


def draw_pixels(sample: Sample) -> PixelSample:
    """Draw random pixels from a sample's leaves, in proportion to the leaves' areas."""
    rng, total = np.random.default_rng(0), sum(leaf.area for leaf in sample.leaves)
    anywhere, marked, is_lesion = [], [], []
    for leaf in sample.leaves:
        terms, count = pixel_features(leaf.scores), round(_PIXELS * leaf.area / total)
        terms, marks = terms.reshape(len(terms), -1), leaf.marks.ravel()
        anywhere.append(terms[:, rng.permutation(np.flatnonzero(leaf.scores.blade))[:count]])
        chosen = leaf.draw_marks(count)
        marked.append(terms[:, chosen])
        is_lesion.append(marks[chosen] == LESION)
    unmarked = [leaf.unmarked_share for leaf in sample.leaves]
    return PixelSample(
        np.hstack(anywhere),
        sample.percent,
        np.hstack(marked),
        np.hstack(is_lesion),
        float(np.mean(unmarked)),
    )


def fit(
    samples: Sequence[PixelSample], start: Correction, kind: FitKind, threshold: float
) -> Correction:
    """Fit a correction to the samples' percentages and marks, regularised towards `start`.

    `threshold` is the log-odds from which a pixel counts as lesion.
    """
    # Centred terms let a weight change the ranking of pixels without shifting them all.
    centre = np.hstack([each.anywhere for each in samples])[kind.terms].mean(axis=1)
    centre[0] = 0

    def prepared(terms: Floats) -> tuple[Floats, Floats]:
        free = terms[kind.terms] - centre[:, np.newaxis]
        return free, start.log_odds(terms.astype(np.float32)) - threshold

    parts = [(each, prepared(each.anywhere), prepared(each.marked)) for each in samples]

    marks = np.concatenate([each.is_lesion for each in samples])
    keeping = _KEEPING if marks.any() and not marks.all() else 1
    penalties = np.full(len(centre), kind.penalty)
    penalties[0] = SHIFT.penalty
    penalties[1:2] *= _CAUTION

    def objective(change: Floats, sharpness: float) -> tuple[float, Floats]:
        losses = []
        for sample, (terms, before), (marked, marked_before) in parts:
            if sample.percent is not None:
                losses.append(_rating_loss(terms, before, change, sample.percent, sharpness))
            if sample.is_lesion.size:
                losses.append(_pixel_loss(marked, marked_before, change, sample.is_lesion))
                # What is unmarked counts for staying as it was, or a stroke would spread over it.
                kept = _pixel_loss(terms, before, change, expit(before))
                losses.append(keeping * sample.unmarked_share * kept)
        total, ridge = np.sum(losses, axis=0), penalties * change
        return float(total[0] + ridge @ change), total[1:] + 2 * ridge

    change = np.zeros(len(centre))
    for sharpness in _SHARPNESSES:
        change = minimize(objective, change, (sharpness,), "L-BFGS-B", jac=True, tol=1e-6).x
    weights = start.weights.copy()
    weights[kind.terms] += change
    weights[0] -= change @ centre
    return Correction(weights)


def _rating_loss(
    terms: Floats, before: Floats, change: Floats, percent: float, sharpness: float
) -> Floats:
    """The error in the root of the percentage, followed by its gradient.

    Small errors count by their square and large ones by their size (the pseudo-Huber loss), so
    that one odd rating does not rule the fit.
    """
    chances = expit(sharpness * (before + change.astype(np.float32) @ terms))
    root = (100 * chances.mean() + 1) ** 0.5
    error = root - (percent + 1) ** 0.5
    gradient = 100 * sharpness * terms @ (chances * (1 - chances)) / len(chances) / (2 * root)
    size = np.hypot(error, _USUAL_ERROR)
    return np.hstack([2 * _USUAL_ERROR * x for x in (size - _USUAL_ERROR, error / size * gradient)])


def _pixel_loss(
    terms: Floats, before: Floats, change: Floats, targets: Floats | NDArray[np.bool_]
) -> Floats:
    """The mean cross-entropy, followed by its gradient."""
    log_odds = before + change.astype(np.float32) @ terms
    loss = np.mean(np.logaddexp(0, log_odds) - targets * log_odds)
    return np.hstack([loss, terms @ (expit(log_odds) - targets) / len(log_odds)])
