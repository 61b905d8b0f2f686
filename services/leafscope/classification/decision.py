"""Turns the passes' logits into calibrated probabilities, and decides to answer or abstain."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from leafscope.domain.findings import Doubt
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.models.manifest import Calibration, Label, Pass
from leafscope.models.runtime import Floats

_WRONG_HINT_ODDS = 0.05
"""The factor on the probabilities of crops other than the hinted one: hints can be wrong."""
_HINTED_ODDS = 0.5
"""The same factor, for the probabilities that decide an answer. An untaught disease often resembles
another crop's, so ruling those out would turn it into a confident wrong answer."""
_WHOLE_PHOTO_CAUTION = 3
"""With no single leaf in view, "healthy" needs a chance of error this many times smaller."""


@dataclass(frozen=True)
class PassOutput:
    """One pass's output for one specimen."""

    logits: Floats
    setting: str
    """That of the nearest prototype, such as `lab` or `field`. It selects the calibration."""
    distance: float
    """The cosine distance to that prototype. A large one means out of distribution."""


@dataclass(frozen=True)
class Evidence:
    """The passes' combined output for one leaf, photo or plant, which `decide` takes."""

    log_probabilities: Floats
    """Calibrated, and before any crop hint."""
    is_familiar: bool
    """Whether its features lie close enough to those of the training photos."""
    shows_a_leaf: bool = True
    """Whether a single leaf was told apart."""
    distance: float = 0
    """From the training photos, in the last pass that ran. A whole plant has none."""


@dataclass(frozen=True)
class Decision:
    """The labels' probabilities, with the reason for abstaining if there is one."""

    probabilities: Floats
    ranking: list[int]
    """Label indices, the most probable first."""
    doubt: Doubt
    sure_crop: str = ""
    sure_diseased: bool = False


def log_softmax(logits: Floats) -> Floats:
    """Log-probabilities: the logarithm of the softmax."""
    return np.asarray(logits - np.logaddexp.reduce(logits))


def combine_passes(
    pass_outputs: Sequence[PassOutput], calibration: Calibration, shows_a_leaf: bool = True
) -> Evidence:
    """Mix the passes' logits by their calibrated weights."""
    logits = np.asarray(calibration.weights) @ np.stack(
        [pass_output.logits for pass_output in pass_outputs]
    )
    distance = pass_outputs[-1].distance
    is_familiar = distance <= calibration.familiar_to
    return Evidence(log_softmax(logits), is_familiar, shows_a_leaf, distance)


def settles(evidence: Evidence, calibration: Calibration) -> bool:
    """Whether the evidence is confident and familiar enough to skip the later passes.

    The crop hint plays no part, so it cannot hide a non-leaf.
    """
    is_sure = np.exp(evidence.log_probabilities.max()) >= calibration.settle_from
    return bool(is_sure) and evidence.is_familiar


def cascade(
    passes: Sequence[Pass], pass_outputs: Iterable[PassOutput], shows_a_leaf: bool = True
) -> tuple[Evidence, Calibration]:
    """Combine the passes' outputs in order, and stop early once the evidence `settles`.

    Returns the evidence, and the calibration of the last pass that was used.
    """
    taken = []
    for each, pass_output in zip(passes, pass_outputs, strict=True):
        taken.append(pass_output)
        calibration = each.calibrations[pass_output.setting]
        if settles(evidence := combine_passes(taken, calibration, shows_a_leaf), calibration):
            break
    return evidence, calibration


def decide(
    evidence: Evidence, calibration: Calibration, labels: Sequence[Label], crop: str = ""
) -> Decision:
    """Rank the labels, and apply the thresholds that choose between answering and abstaining.

    Even with no answer, it may be sure of the crop or that the leaf is diseased. With a `crop`
    hint, only that crop's labels are ranked, unless the photo shows no leaf.
    """
    unhinted, names = np.exp(evidence.log_probabilities), [each.label for each in labels]
    if names[int(unhinted.argmax())] == NO_LEAF:
        return Decision(unhinted, _ranked(unhinted), Doubt.NO_LEAF)
    allowed = np.array([not crop or crop_of(name) == crop for name in names])
    kept = allowed | np.equal(names, NO_LEAF)
    chances, trusting = (_hinted(unhinted, kept, x) for x in (_HINTED_ODDS, _WRONG_HINT_ODDS))
    ranking = [index for index in _ranked(chances) if allowed[index]]
    if not evidence.is_familiar:
        return Decision(chances, ranking, Doubt.UNFAMILIAR)

    best = labels[ranking[0]]
    # A hint must not make a leaf healthy by ruling out the other crops' diseases that it resembles.
    healthy, diseased = health_chances(unhinted, names)
    sure_diseased = diseased >= calibration.diseased_from
    if not kept[trusting.argmax()]:
        return Decision(chances, ranking, Doubt.OTHER_CROP, sure_diseased=sure_diseased)
    is_healthy = condition_of(best.label) == HEALTHY
    is_taught_later = best.label in calibration.answer_from_by_label
    least = calibration.answer_from_by_label.get(best.label, calibration.answer_from)
    sure_crop = crop_chance(trusting, names, crop_of(best.label)) >= calibration.crop_from

    if least > 1:  # Validation proved no answer at all, and no other photo would help.
        doubt = Doubt.WEAK_LABEL
    elif chances[ranking[0]] < least:
        # What is left over is spread thinly, so no known label is a serious rival.
        has_no_rival = trusting[ranking[:2]].sum() < least
        is_unknown = sure_crop and sure_diseased and has_no_rival
        doubt = Doubt.UNKNOWN_DISEASE if is_unknown else Doubt.AMBIGUOUS
    elif is_healthy and healthy < calibration.healthy_from:
        doubt = Doubt.AMBIGUOUS
    elif is_healthy and not is_taught_later and evidence.distance > calibration.healthy_to:
        # A curled or pale leaf has no lesions to tell against "healthy", but it is unusual.
        return Decision(chances, ranking, Doubt.UNFAMILIAR)
    elif not best.answerable:
        doubt = Doubt.WEAK_LABEL
    elif is_healthy and not evidence.shows_a_leaf and healthy < _stricter(least, calibration):
        doubt = Doubt.NO_SINGLE_LEAF
    else:
        return Decision(chances, ranking, Doubt.NONE, crop_of(best.label), not is_healthy)
    sure_diseased = sure_diseased and not is_healthy
    return Decision(chances, ranking, doubt, crop_of(best.label) * sure_crop, sure_diseased)


def crop_chance(chances: Floats, labels: Sequence[str], crop: str) -> float:
    """The probability of all a crop's labels together."""
    return float(chances[[crop_of(label) == crop for label in labels]].sum())


def health_chances(chances: Floats, labels: Sequence[str]) -> tuple[float, float]:
    """The probabilities that the leaf is healthy and that it is diseased, whatever its crop."""
    conditions = np.array([condition_of(label) for label in labels])
    diseases = (conditions != HEALTHY) & (conditions != NO_LEAF)
    return float(chances[conditions == HEALTHY].sum()), float(chances[diseases].sum())


def _hinted(chances: Floats, kept: NDArray[np.bool_], odds: float) -> Floats:
    weighted = chances * np.where(kept, 1, odds)
    return np.asarray(weighted / weighted.sum())


def _stricter(least: float, calibration: Calibration) -> float:
    return 1 - (1 - max(least, calibration.healthy_from)) / _WHOLE_PHOTO_CAUTION


def _ranked(chances: Floats) -> list[int]:
    return list(np.argsort(-chances, kind="stable").tolist())
