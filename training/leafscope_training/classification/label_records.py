"""Summarises validation: each label's reliability and look-alikes, and the overall figures."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from leafscope.classification.decision import Decision
from leafscope.domain.labels import NO_LEAF
from leafscope.models.manifest import Label
from leafscope_training.classification.scored import Novelty, ScoredPhoto
from leafscope_training.dataset.splits import LEAST_VAL_PHOTOS

_LEAST_LABEL_PRECISION = 0.8
_MOST_LOOK_ALIKES = 3
_LEAST_CONFUSIONS = 2


def is_proved(label: str, truths: Sequence[str], answers: Sequence[str]) -> bool:
    """Whether a label has enough validation photos, and enough precision, to be an answer.

    `answers` holds an empty string for a photo on which the classifier abstained.
    """
    right = [truth == label for truth, said in zip(truths, answers, strict=True) if said == label]
    is_reliable = any(right) and np.mean(right) >= _LEAST_LABEL_PRECISION
    return truths.count(label) >= LEAST_VAL_PHOTOS and bool(is_reliable)


def look_alikes(label: str, truths: Sequence[str], guesses: Sequence[str]) -> tuple[str, ...]:
    """The labels that are most often confused with this one, in either direction."""
    confusions = Counter(
        guess if truth == label else truth
        for truth, guess in zip(truths, guesses, strict=True)
        if truth != guess and label in (truth, guess) and NO_LEAF not in (truth, guess)
    )
    commonest = confusions.most_common(_MOST_LOOK_ALIKES)
    return tuple(other for other, count in commonest if count >= _LEAST_CONFUSIONS)


def with_records(
    labels: Sequence[Label], scored: Sequence[ScoredPhoto], decisions: Sequence[Decision]
) -> list[Label]:
    """Give each label its look-alikes, and bar it from answers unless validation proved it."""
    cases = [(p, d, labels[d.ranking[0]].label) for p, d in zip(scored, decisions, strict=True)]
    known = [case for case in cases if case[0].novelty == Novelty.NOTHING]
    truths = [photo.label for photo, _, _ in known]
    answers = ["" if decision.doubt else guess for _, decision, guess in known]
    taught = [(photo.label, guess) for photo, _, guess in cases if photo.is_taught]
    return [
        each.model_copy(
            update={
                "answerable": each.answerable
                and (each.label == NO_LEAF or is_proved(each.label, truths, answers)),
                "look_alikes": look_alikes(each.label, *zip(*taught, strict=True)),
            }
        )
        for each in labels
    ]


def figures(
    labels: Sequence[Label], scored: Sequence[ScoredPhoto], decisions: Sequence[Decision]
) -> dict[str, float]:
    """Compute accuracy, coverage and precision, for the manifest.

    A prefix names the kind of held-out photo. The figures for known sources have none.
    """
    right = np.equal([labels[d.ranking[0]].label for d in decisions], [p.label for p in scored])
    answered = np.array([not each.doubt for each in decisions])
    diseased = np.array([each.sure_diseased for each in decisions])
    known, new, untaught, other = (
        np.array([photo.novelty == kind for photo in scored])
        for kind in (Novelty.NOTHING, Novelty.SOURCE, Novelty.DISEASE, Novelty.CROP)
    )
    shares = {
        "top1": right[known],
        "answered": answered[known],
        "right_when_answered": right[known & answered],
        "new_source_top1": right[new],
        "new_source_answered": answered[new],
        "new_source_right_when_answered": right[new & answered],
        "untaught_answered": answered[untaught],
        "untaught_called_healthy": (answered & ~diseased)[untaught],
        "other_crops_answered": answered[other],
    }
    return {name: round(float(each.mean()), 4) for name, each in shares.items() if each.size}
