"""Fits confidence thresholds, distance limits and the weights that mix the passes' logits."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from leafscope.models.manifest import NEVER
from leafscope.models.runtime import Floats


def mixing_weights(logits: Floats, truths: NDArray[np.integer]) -> list[float]:
    """Fit temperature scaling with a weight for each pass, regularised towards equal weights.

    `logits` has the shape (photos, passes, labels).
    """
    even = np.full(logits.shape[1], 1 / logits.shape[1])

    def cost(weights: Floats) -> float:
        mixed = log_softmax(np.einsum("p,npk->nk", weights, logits), axis=1)
        return float(2 * np.square(weights - even).sum() - mixed[range(len(truths)), truths].sum())

    return [round(float(w), 4) for w in minimize(cost, even, bounds=[(0.01, None)] * len(even)).x]


def least_confidence(
    confidence: Floats, right: NDArray[np.bool_], goal: float, floor: float
) -> float:
    """The lowest threshold, from `floor` up, above which at least `goal` of answers are right.

    It is cautious with few photos: precision is estimated as right / (answers + 1).
    """
    order = np.argsort(-confidence, kind="stable")
    order = order[confidence[order] >= floor]
    meets = np.cumsum(right[order]) >= goal * (np.arange(len(order)) + 2)
    if not meets.any():
        return NEVER
    return floor if meets[-1] else float(confidence[order[meets][-1]])


def passed_by(confidence: Floats, share: float) -> float:
    """The lowest threshold that at most this share of the confidences reach."""
    allowed = int(share * len(confidence))
    return float(np.sort(confidence)[::-1][allowed]) + 1e-6 if len(confidence) else 0


def greatest_distance(
    familiar: Floats, false_accepts: Floats, allowed: int, shares: tuple[float, float]
) -> float:
    """Choose the out-of-distribution limit, so that only `allowed` false accepts lie within it.

    Both arrays hold distances. The limit is clipped to the two quantiles `shares` of `familiar`.
    """
    if not len(familiar):
        return 0
    limit = np.sort(false_accepts)[allowed] - 1e-4 if len(false_accepts) > allowed else np.inf
    return round(float(np.clip(limit, *np.quantile(familiar, shares))), 4)
