"""Scores any kind of bundle, and writes its report."""

from pathlib import Path

from leafscope.leaves.finder import Finder
from leafscope.models.bundle import Bundle
from leafscope_training.evaluation.classifier import score_classifier
from leafscope_training.evaluation.detection import finder_tables
from leafscope_training.evaluation.page import Report
from leafscope_training.evaluation.segmenter import score_segmenter
from leafscope_training.evaluation.tables import Table


def evaluate(bundle: Bundle, data: Path, split: str, out: Path) -> dict[str, Table]:
    """Write report.json and report.html in `out`, and return the tables in them."""
    if bundle.manifest.task == "classification":
        report = score_classifier(bundle, data, split)
    elif bundle.manifest.task == "detection":
        report = Report(finder_tables(Finder.load(bundle.folder), data, split))
    else:
        report = Report(*score_segmenter(bundle, data, split))
    report.write(bundle.title, split, out)
    return report.tables
