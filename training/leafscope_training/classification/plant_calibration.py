"""Calibrates how much the evidence of several photos of one plant adds up."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from leafscope.classification.decision import Decision, combine_passes, decide
from leafscope.classification.plants import decide_plant
from leafscope.models.manifest import Calibration, Label
from leafscope_training.classification.scored import Novelty, ScoredPhoto

_EXPONENTS = (0.5, 0.4, 0.3, 0.2, 0.1)
_LEAST_PLANTS = 100


def in_threes[Item](items: Sequence[Item]) -> list[Sequence[Item]]:
    """Split items into consecutive groups of three, and drop any that are left over."""
    return [items[start : start + 3] for start in range(0, len(items) - 2, 3)]


def plant_exponent(
    scored: Sequence[ScoredPhoto], calibration: Calibration, labels: Sequence[Label]
) -> float:
    """Choose the largest pooling exponent that keeps plants' precision up to single photos'.

    Three photos of one label stand for a plant. Only held-out sources and labels count, since that
    is where photos have the same errors.
    """
    by_kind, depth = defaultdict(list), len(calibration.weights)
    for photo in scored:
        if photo.novelty != Novelty.NOTHING:
            evidence = combine_passes(photo.pass_outputs[:depth], calibration, photo.shows_a_leaf)
            by_kind[photo.label, photo.novelty].append(evidence)
    plants = [(label, trio) for (label, _), photos in by_kind.items() for trio in in_threes(photos)]
    if len(plants) < _LEAST_PLANTS:
        return 0

    def precision(decided: list[tuple[str, Decision]]) -> float:
        right = [labels[d.ranking[0]].label == label for label, d in decided if not d.doubt]
        return float(np.sum(right) / max(len(right), 1))

    singly = precision(
        [(label, decide(each, calibration, labels)) for label, photos in plants for each in photos]
    )
    for exponent in _EXPONENTS:
        trial = calibration.model_copy(update={"plant_exponent": exponent})
        pooled = [(label, decide_plant(photos, trial, labels)[0]) for label, photos in plants]
        if precision(pooled) >= singly:
            return exponent
    return 0
