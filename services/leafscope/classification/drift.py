"""Ranks a photo among the validation photos, so that a server can notice drift in its traffic."""

import numpy as np
from numpy.typing import NDArray

from leafscope.classification.decision import Evidence
from leafscope.domain.findings import DriftRanks
from leafscope.models.manifest import DriftReference


def confidence_of(evidence: Evidence) -> float:
    """The probability of the best label, before any crop hint."""
    return float(np.exp(evidence.log_probabilities.max()))


def drift_ranks(evidence: Evidence, reference: DriftReference | None) -> DriftRanks | None:
    """Where the photo's distance and confidence fall in the reference, if the bundle has one."""
    if reference is None:
        return None
    # A tie counts as ordinary: many photos may share a confidence of exactly one.
    nearer = np.less(reference.distances, evidence.distance)
    surer = np.greater(reference.confidences, confidence_of(evidence))
    return DriftRanks(distance=_rank(nearer), uncertainty=_rank(surer))


def _rank(passed: NDArray[np.bool_]) -> float:
    """N quantiles part the photos into N + 1 equal bands. Give the middle of this photo's band."""
    return (int(passed.sum()) + 0.5) / (len(passed) + 1)
