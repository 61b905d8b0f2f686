"""Scores measured severity against published ground truth, measuring photos as the service does."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import ArrayLike
from sklearn.metrics import roc_auc_score

from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of
from leafscope.domain.measurements import Measurement
from leafscope.execution.parallel import in_parallel
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging.decoding import open_photo
from leafscope.photo_files import read_bytes
from leafscope.severity.service import SeverityMeter
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.dataset.rated import RatedPhoto
from leafscope_training.evaluation.tables import Table

type Readings = dict[str, list[tuple[RatedPhoto, Measurement | None]]]
"""For each set, its photos and what was measured on them."""

_WORSE_GRADE = "serious"


def concordance(first: ArrayLike, second: ArrayLike) -> float:
    """Lin's concordance correlation coefficient."""
    pair = np.array([first, second], float)
    covariance = np.cov(pair, bias=True)
    spread = np.trace(covariance) + np.ptp(pair.mean(axis=1)) ** 2
    return float(2 * covariance[0, 1] / spread) if spread else 1.0


def measurements(
    meter: SeverityMeter, paths: Sequence[Path], method: str = ""
) -> list[Measurement | None]:
    """Each photo's measurement, or None where the service gives no number."""

    def measure(path: Path) -> Measurement | None:
        photo = open_photo(read_bytes(path, str(path)), str(path))
        severity = measure_photo(photo, meter, method=method).severity
        return severity.measurement if severity else None

    return list(in_parallel(measure, paths))


def readings(meter: SeverityMeter, photos: Sequence[RatedPhoto], method: str = "") -> Readings:
    """Measure rated photos, and group them by their set."""
    sets = defaultdict(list)
    found = measurements(meter, [photo.path for photo in photos], method)
    for photo, measurement in zip(photos, found, strict=True):
        sets[photo.group].append((photo, measurement))
    return dict(sorted(sets.items()))


def rated_pairs(
    readings: Sequence[tuple[RatedPhoto, Measurement | None]],
) -> list[tuple[float, Measurement]]:
    """The true percentage and the measurement of each photo that has both."""
    return [(p.percent, found) for p, found in readings if found and p.percent is not None]


def agreement(sets: Readings) -> Table:
    """Compute each set's agreement with the truth: CCC, error and bias, or AUC for grades."""
    figures: Table = {}
    for name, everything in sets.items():
        measured = [(photo, found) for photo, found in everything if found]
        figures[name] = {"photos": len(everything), "measured": len(measured)}
        if len(pairs := rated_pairs(everything)) > 1:
            figures[name] |= _errors(pairs)
        graded = [(p.grade == _WORSE_GRADE, found.percent) for p, found in measured if p.grade]
        if len({worse for worse, _ in graded}) == 2:
            figures[name]["auc"] = round(float(roc_auc_score(*np.transpose(graded))), 4)
    return figures


def near_zero(meter: SeverityMeter, photos: Sequence[LabelledPhoto], method: str = "") -> Table:
    """The share of healthy leaves, and of mildewed ones, that measure under 1%.

    It should be high for the healthy ones, and low for the mildewed.
    """
    groups = defaultdict(list)
    for photo in photos:
        if (condition := condition_of(photo.label)) == HEALTHY:
            groups[f"healthy {photo.setting}".strip()].append(photo.path)
        elif condition.endswith("mildew"):
            groups[photo.label].append(photo.path)
    figures: Table = {}
    for name, paths in sorted(groups.items()):
        percents = [each.percent for each in measurements(meter, paths, method) if each]
        figures[name] = {"photos": len(paths), "measured": len(percents)}
        if percents:
            figures[name]["under_1_percent"] = round(fmean(each < 1 for each in percents), 4)
    return figures


def on_non_leaves(meter: SeverityMeter, photos: Sequence[LabelledPhoto], method: str = "") -> Table:
    """Count the photos with no leaf that wrongly get a severity."""
    others = [photo.path for photo in photos if photo.label == NO_LEAF]
    measured = sum(each is not None for each in measurements(meter, others, method))
    return {"non-leaves": {"photos": len(others), "measured": measured}} if others else {}


def _errors(pairs: Sequence[tuple[float, Measurement]]) -> dict[str, float]:
    """Compute CCC, mean absolute error, bias (measured minus true), slope and interval coverage."""
    true, found = np.array([(true, each.percent) for true, each in pairs]).T
    figures = {
        "ccc": concordance(true, found),
        "mean_absolute_error": np.abs(found - true).mean(),
        "bias": (found - true).mean(),
    }
    if np.ptp(true):
        figures["slope"] = np.polyfit(true, found, 1)[0]
    if intervals := [each.interval for _, each in pairs if each.interval]:
        low, high = np.transpose(intervals)
        figures["in_interval"] = np.mean((low <= true) & (true <= high))
        figures["interval_width"] = np.mean(high - low)
    return {name: round(float(figure), 4) for name, figure in figures.items()}
