"""Chooses a classifier's mixing weights and thresholds on photos that it was not trained on."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from leafscope.classification.decision import crop_chance, health_chances
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.models.manifest import Calibration, Label, Manifest
from leafscope.models.runtime import Floats
from leafscope_training.classification import label_records
from leafscope_training.classification.catalogue import describe
from leafscope_training.classification.drift_reference import with_drift_references
from leafscope_training.classification.plant_calibration import plant_exponent
from leafscope_training.classification.scored import Novelty, ScoredPhoto
from leafscope_training.classification.thresholds import (
    greatest_distance,
    least_confidence,
    mixing_weights,
    passed_by,
)
from leafscope_training.recipes.recipe import Abstention

# The least and the greatest share of rightly named photos that count as familiar. A new source lies
# as far from the training photos as a new crop does, so with those the limit is only a backstop.
_FAMILIAR_SHARES = (0.7, 0.99)
_FAMILIAR_SHARES_OF_NEW_SOURCES = (0.98, 0.99)
_TYPICAL_HEALTHY_SHARE = 0.95
"""The share of right "healthy" answers, the nearest to the training photos, that are kept."""


def calibrated(
    manifest: Manifest,
    scored: Sequence[ScoredPhoto],
    settings: dict[str, list[str]],
    goals: Abstention,
) -> Manifest:
    """Calibrate each pass on the scored photos, and return the completed manifest.

    It gains thresholds for each pass and setting, each label's record, and validation figures.
    """
    labels = [describe(each.label) for each in manifest.labels]
    passes = []
    for depth, each in enumerate(manifest.passes, start=1):
        if goals.folds:  # A new source's setting cannot be told, so all get the same thresholds.
            found = dict.fromkeys(settings[each.name], calibrate(scored, depth, "", labels, goals))
        else:
            found = {
                s: calibrate(
                    [p for p in scored if p.pass_outputs[depth - 1].setting == s],
                    depth,
                    s,
                    labels,
                    goals,
                )
                for s in settings[each.name]
            }
        passes.append(each.model_copy(update={"calibrations": found}))
    passes = with_drift_references(passes, scored)
    labels = label_records.with_records(labels, scored, [p.replay(passes, labels) for p in scored])
    figures = label_records.figures(labels, scored, [p.replay(passes, labels) for p in scored])
    return manifest.model_copy(update={"labels": labels, "passes": passes, "figures": figures})


def calibrate(
    scored: Sequence[ScoredPhoto],
    depth: int,
    setting: str,
    labels: Sequence[Label],
    goals: Abstention,
) -> Calibration:
    """Choose weights and thresholds for the first `depth` passes, to meet `goals` here."""
    names = [each.label for each in labels]
    logits = np.array(
        [[pass_output.logits for pass_output in photo.pass_outputs[:depth]] for photo in scored],
        float,
    )
    logits = logits.reshape(len(scored), depth, len(labels))
    truths = np.array([names.index(p.label) if p.is_taught else -1 for p in scored], int)
    weights = mixing_weights(logits[truths >= 0], truths[truths >= 0])
    chances = softmax(np.einsum("p,npk->nk", weights, logits), axis=1)

    best = chances.argmax(axis=1)
    confidence = np.where(np.take(names, best) == NO_LEAF, 0, chances.max(axis=1))
    right = best == truths
    known, new, untaught, other = (
        np.array([photo.novelty == kind for photo in scored], bool)
        for kind in (Novelty.NOTHING, Novelty.SOURCE, Novelty.DISEASE, Novelty.CROP)
    )

    def threshold(among: NDArray[np.bool_], goal: float, floor: float) -> float:
        return least_confidence(confidence[among], right[among], goal, floor)

    floor = max(goals.least_probability, passed_by(confidence[untaught], goals.untaught_answered))
    if goals.folds:  # Without folds, the limit on distance keeps other crops out.
        floor = max(floor, passed_by(confidence[other], goals.other_crops_answered))
    if new.any():
        floor = threshold(new, goals.new_source_precision, floor)
    answer_from = threshold(known, goals.precision_in(setting), floor)
    settled = goals.settled_precision_in(setting)
    settle_floor = answer_from
    if goals.folds:  # Hardly any of the mistakes on what the folds left out may be settled.
        settle_floor = max(answer_from, passed_by(confidence[~known & ~right], 1 - settled))
    distances = np.array([photo.pass_outputs[depth - 1].distance for photo in scored])
    calibration = Calibration(
        weights=weights,
        answer_from=answer_from,
        familiar_to=greatest_distance(
            distances[right & (new if new.any() else known)],
            distances[other & (confidence >= answer_from)],
            int(goals.other_crops_answered * other.sum()),
            _FAMILIAR_SHARES_OF_NEW_SOURCES if new.any() else _FAMILIAR_SHARES,
        ),
        settle_from=threshold(known, settled, settle_floor),
    )
    calibration = calibration.model_copy(update=_partial_findings(scored, chances, names, goals))
    is_healthy = np.array([condition_of(name) == HEALTHY for name in names])[best]
    if goals.folds and (answered := is_healthy & right & (confidence >= answer_from)).any():
        limit = round(float(np.quantile(distances[answered], _TYPICAL_HEALTHY_SHARE)), 4)
        calibration = calibration.model_copy(update={"healthy_to": limit})
    exponent = plant_exponent(scored, calibration, labels)
    return calibration.model_copy(update={"plant_exponent": exponent})


def _partial_findings(
    scored: Sequence[ScoredPhoto], chances: Floats, names: Sequence[str], goals: Abstention
) -> dict[str, float]:
    """Choose the thresholds for being sure of the crop, of "diseased" and of "healthy"."""
    guesses = [names[index] for index in chances.argmax(axis=1)]
    crop = np.array(
        [crop_chance(c, names, crop_of(g)) for c, g in zip(chances, guesses, strict=True)]
    )
    crop_is_right = np.equal([*map(crop_of, guesses)], [crop_of(p.label) for p in scored])
    healthy, diseased = np.reshape([health_chances(each, names) for each in chances], (-1, 2)).T
    is_diseased = np.array([condition_of(p.label) not in (HEALTHY, NO_LEAF) for p in scored], bool)
    untaught = np.array([photo.novelty == Novelty.DISEASE for photo in scored], bool)
    # Photos from the training sources are easy, and would hide the errors on the others.
    hard = np.array([not goals.folds or p.novelty != Novelty.NOTHING for p in scored], bool)
    goal, floor = goals.partial_precision, goals.least_probability
    return {
        "crop_from": least_confidence(crop[hard], crop_is_right[hard], goal, floor),
        "diseased_from": least_confidence(diseased[hard], is_diseased[hard], goal, floor),
        "healthy_from": passed_by(healthy[untaught], goals.untaught_called_healthy),
    }
