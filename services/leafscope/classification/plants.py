"""Combines the evidence from several photos of one plant into one decision."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafscope.classification.decision import Decision, Evidence, decide, log_softmax
from leafscope.domain.findings import Doubt
from leafscope.errors import InvalidInputError
from leafscope.models.manifest import Calibration, Label


def packed(evidence: Evidence) -> tuple[float, ...]:
    """Flatten evidence into the numbers that `Finding.evidence` carries between processes."""
    flags = (float(evidence.is_familiar), float(evidence.shows_a_leaf))
    return (*flags, evidence.distance, *evidence.log_probabilities.tolist())


def unpacked(numbers: Sequence[float], labels: int) -> Evidence:
    """Rebuild the evidence that `packed` flattened. `labels` is the model's number of labels."""
    if len(numbers) != 3 + labels or not np.isfinite(numbers).all():
        raise InvalidInputError(
            "a classification's evidence is missing or was changed; pass on the classifications "
            "just as this model gave them"
        )
    is_familiar, shows_a_leaf, distance, *logs = numbers
    return Evidence(log_softmax(np.array(logs)), bool(is_familiar), bool(shows_a_leaf), distance)


def decide_plant(
    photos: Sequence[Evidence], calibration: Calibration, labels: Sequence[Label], crop: str = ""
) -> tuple[Decision, Evidence]:
    """Pool the photos' evidence and decide, abstaining if their own answers conflict."""
    # A photo that was sent twice is no more evidence than it was once.
    photos = list({packed(each): each for each in photos}.values())
    own = [decide(each, calibration, labels, crop) for each in photos]
    answers = [each for each in own if not each.doubt]
    diseases = {each.ranking[0] for each in answers if each.sure_diseased}
    if diseases:  # A diseased plant has healthy leaves too, which say nothing about its disease.
        photos = [p for p, d in zip(photos, own, strict=True) if d.doubt or d.sure_diseased]
    evidence = _pooled(photos, calibration.plant_exponent)
    decision = decide(evidence, calibration, labels, crop)
    crops = {each.sure_crop for each in own} - {""}
    overruled = diseases and not decision.doubt and decision.ranking[0] not in diseases
    if len(diseases) > 1 or len(crops) > 1 or overruled:
        sure_crop = decision.sure_crop if len(crops) == 1 else ""
        decision = replace(decision, doubt=Doubt.PHOTOS_DISAGREE, sure_crop=sure_crop)
    elif not decision.doubt and not decision.sure_diseased and 2 * len(answers) <= len(own):
        # "Healthy" needs positive evidence from most photos, and not many faint signs of it.
        decision = replace(decision, doubt=Doubt.AMBIGUOUS)
    # Calibration checks how often pooled answers are right, but not their probabilities.
    surest = max(each.probabilities[decision.ranking[0]] for each in own)
    return replace(
        decision,
        probabilities=decision.probabilities.clip(max=surest),
        sure_diseased=decision.sure_diseased or bool(diseases),
    ), evidence


def _pooled(photos: Sequence[Evidence], exponent: float) -> Evidence:
    """Add up the photos' log-probabilities, counting N photos as only N ** exponent.

    Photos of one plant tend to have the same errors, so they are not independent evidence.
    """
    mean = np.mean([each.log_probabilities for each in photos], axis=0)
    return Evidence(
        log_softmax(mean * len(photos) ** exponent),
        is_familiar=2 * sum(each.is_familiar for each in photos) > len(photos),
        shows_a_leaf=any(each.shows_a_leaf for each in photos),
    )
