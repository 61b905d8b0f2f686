"""Evaluates a classifier, and gathers the tables, plots and example photos of its report."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from leafscope.classification.service import Classifier
from leafscope.errors import SetupError
from leafscope.models.bundle import Bundle
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.evaluation import leaving_out, plots, scores
from leafscope_training.evaluation.diagnosing import Case, diagnose_all
from leafscope_training.evaluation.page import Report

_GRID = 24


def score_classifier(bundle: Bundle, data: Path, split: str) -> Report:
    """Diagnose a split's photos and build the report. Unknown labels should get no answer."""
    photos = [photo for photo in read_manifest(data) if photo.split == split]
    if not photos:
        raise SetupError(f"{data} has no {split} photos")
    cases = diagnose_all(bundle, photos)
    report = report_on(cases, [each.label for each in bundle.manifest.labels])
    more = {
        "one plant": scores.plants(cases, Classifier.load(bundle.folder)),
        "left out in training": leaving_out.in_training(bundle.manifest),
        "left out of the last layer": leaving_out.of_last_layer(bundle),
    }
    return replace(report, tables=report.tables | more)


def report_on(cases: Sequence[Case], labels: Sequence[str]) -> Report:
    """Build the tables, plots and examples for these diagnoses, by a model with these labels."""
    known = [case for case in cases if case.is_taught]
    wrong = [case for case in cases if not scores.is_right(case)]
    wrong.sort(key=lambda case: (bool(case.plain.doubt), -scores.confidence(case)))
    report = Report(
        tables={"accuracy": scores.accuracy(cases), "abstention": scores.abstention(cases)},
        grids={
            "Predictions": cases[:: math.ceil(len(cases) / _GRID)],
            "Worst mistakes: answers first, the surest first": wrong[:_GRID],
        },
    )
    if not known:
        return report
    settings = {"all leaves", *(case.photo.setting for case in cases)}
    curves = {name: group for name, group in scores.groups(cases).items() if name in settings}
    return replace(
        report,
        tables=report.tables
        | {"backgrounds": scores.backgrounds(cases), "labels": scores.per_label(known, labels)},
        plots=[
            plots.calibration(curves),
            plots.coverage(curves),
            plots.roc(known, labels),
            plots.confusion_matrix(known, labels),
        ],
        details={
            "confusion": {"labels": labels, "counts": scores.confusion(known, labels).tolist()}
        },
    )
