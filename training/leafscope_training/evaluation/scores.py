"""Computes a classifier's metrics from its diagnoses of labelled photos."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import classification_report, confusion_matrix, roc_auc_score

from leafscope.classification.service import Classifier
from leafscope.domain.findings import ClassifyOptions, Finding, Outcome
from leafscope.domain.labels import NO_LEAF, crop_of
from leafscope.models.runtime import Floats
from leafscope_training.classification.plant_calibration import in_threes
from leafscope_training.classification.scored import Novelty
from leafscope_training.evaluation.diagnosing import Case
from leafscope_training.evaluation.tables import Table

_BINS = 15


def is_right(case: Case, diagnosis: Finding | None = None) -> bool:
    """Whether the best prediction, by default of the plain diagnosis, is the photo's label."""
    return (diagnosis or case.plain).predictions[0].label == case.photo.label


def confidence(case: Case) -> float:
    """The best prediction's probability."""
    return case.plain.predictions[0].probability


def calibration_error(confidences: ArrayLike, right: ArrayLike) -> float:
    """Expected calibration error, over 15 bins of equal width."""
    bins = np.minimum(np.multiply(confidences, _BINS).astype(int), _BINS - 1)
    return float(np.abs(np.bincount(bins, np.subtract(confidences, right))).sum() / len(bins))


def groups(cases: Sequence[Case]) -> dict[str, list[Case]]:
    """Group the leaf photos of the model's own labels: all together, by setting and by source."""
    leaves = [c for c in cases if c.photo.label != NO_LEAF and c.is_taught]
    found = {"all leaves": leaves}
    for key in ("setting", "source"):
        for name in sorted({getattr(case.photo, key) for case in leaves} - {""}):
            found[name] = [case for case in leaves if getattr(case.photo, key) == name]
    return {name: members for name, members in found.items() if members}


def accuracy(cases: Sequence[Case]) -> Table:
    """Top-1, coverage and calibration for each of `groups`."""
    return {
        name: {"photos": len(members), "calibration_error": _calibration_error(members)}
        | _means(
            top1=[is_right(case) for case in members],
            top1_with_crop=[is_right(case, case.hinted) for case in members],
            top1_fast=[is_right(case, case.fast) for case in members],
            answered=[not case.plain.doubt for case in members],
            right_when_answered=[is_right(case) for case in members if not case.plain.doubt],
            crop_sure=[bool(case.plain.sure_crop) for case in members],
            crop_right_when_sure=[
                c.plain.sure_crop == crop_of(c.photo.label) for c in members if c.plain.sure_crop
            ],
            answered_fast=[not case.fast.doubt for case in members],
            right_when_answered_fast=[is_right(c, c.fast) for c in members if not c.fast.doubt],
            settled_by_first_pass=[len(case.plain.passes) == 1 for case in members],
        )
        for name, members in groups(cases).items()
    }


def abstention(cases: Sequence[Case]) -> Table:
    """Tabulate how often non-leaves and unknown labels wrongly get an answer, or "healthy"."""
    kinds = defaultdict(list)
    for case in cases:
        if case.photo.label == NO_LEAF:
            kinds[Novelty.NON_LEAF.value].append(case)
        elif not case.is_taught:
            kinds[case.novelty.value].append(case)
            kinds[case.photo.label].append(case)
    return {
        name: {"photos": len(members)}
        | _means(
            answered=[not case.plain.doubt for case in members],
            called_healthy=[case.plain.outcome == Outcome.HEALTHY for case in members],
            answered_fast=[not case.fast.doubt for case in members],
            sure_diseased=[case.plain.sure_diseased for case in members],
        )
        for name, members in sorted(kinds.items(), key=lambda item: ("/" in item[0], item[0]))
    }


def plants(cases: Sequence[Case], classifier: Classifier) -> Table:
    """Compare coverage and precision for photos pooled in threes, as one plant, and singly.

    The three photos share a label and a source.
    """
    table = {}
    for name, members in groups(cases).items():
        kinds = defaultdict(list)
        for case in members:
            kinds[case.photo.label, case.photo.source].append(case)
        trios = [trio for each in kinds.values() for trio in in_threes(each)]
        pooled = [
            (trio[0], classifier.combine([case.plain for case in trio], ClassifyOptions()))
            for trio in trios
        ]
        single = [case for trio in trios for case in trio]
        table[name] = {"plants": len(trios)} | _means(
            answered=[not plant.doubt for _, plant in pooled],
            right_when_answered=[is_right(*each) for each in pooled if not each[1].doubt],
            answered_singly=[not case.plain.doubt for case in single],
            right_singly=[is_right(case) for case in single if not case.plain.doubt],
        )
    return {name: row for name, row in table.items() if row["plants"]}


def backgrounds(cases: Sequence[Case]) -> Table:
    """Tabulate top-1 and coverage for the masked leaves, on their own backgrounds and others."""
    masked = [case for case in cases if case.moved and case.is_taught]
    return {
        name: {"photos": len(masked)}
        | _means(
            top1=[is_right(case, case.moved.get(name)) for case in masked],
            answered=[not case.moved.get(name, case.plain).doubt for case in masked],
        )
        for name in (("their own", *masked[0].moved) if masked else ())
    }


def chances(cases: Sequence[Case], labels: Sequence[str]) -> Floats:
    """Each photo's probability for each label."""
    by_label = ({p.label: p.probability for p in case.plain.predictions} for case in cases)
    return np.array([[found[label] for label in labels] for found in by_label])


def per_label(cases: Sequence[Case], labels: Sequence[str]) -> Table:
    """Precision, recall, F1 and one-against-rest AUC for each label, and weighted by photos."""
    truths, guesses = _truths_and_guesses(cases)
    report = classification_report(truths, guesses, output_dict=True, zero_division=0)
    figures: Table = {}
    for label, column in zip(labels, chances(cases, labels).T, strict=True):
        if 0 < truths.count(label) < len(truths):
            auc = roc_auc_score(np.equal(truths, label), column)
            figures[label] = _label_figures(report[label], auc)
    auc = sum(each["auc"] * each["photos"] for each in figures.values()) / len(truths)
    return {"weighted": _label_figures(report["weighted avg"], auc)} | figures


def confusion(cases: Sequence[Case], labels: Sequence[str]) -> Any:
    """Counts, with a row for each true label and a column for each predicted one."""
    return confusion_matrix(*_truths_and_guesses(cases), labels=labels)


def _truths_and_guesses(cases: Sequence[Case]) -> tuple[list[str], list[str]]:
    return [c.photo.label for c in cases], [c.plain.predictions[0].label for c in cases]


def _label_figures(row: dict[str, float], auc: float) -> dict[str, float]:
    shares = {
        "precision": row["precision"],
        "recall": row["recall"],
        "f1": row["f1-score"],
        "auc": auc,
    }
    return {"photos": int(row["support"])} | {k: round(float(v), 4) for k, v in shares.items()}


def _calibration_error(cases: Sequence[Case]) -> float:
    return round(calibration_error([*map(confidence, cases)], [*map(is_right, cases)]), 4)


def _means(**flags: list[bool]) -> dict[str, float]:
    return {name: round(float(np.mean(each)), 4) for name, each in flags.items() if each}
