"""Gathers the tables and scatter plots of a segmenter's report."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from leafscope.domain.measurements import Measurement
from leafscope.models.bundle import Bundle
from leafscope.severity.methods import DEFAULT_METHOD, METHODS
from leafscope.severity.service import SeverityMeter
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.evaluation import severity
from leafscope_training.evaluation.steadiness import steadiness
from leafscope_training.evaluation.tables import Table


def score_segmenter(
    bundle: Bundle, data: Path, split: str
) -> tuple[dict[str, Table], list[Figure]]:
    """Evaluate a segmenter, and return its report's tables and plots.

    There is a table for each severity method, one for robustness, and a scatter plot for each set
    that has true percentages.
    """
    meter, rated = SeverityMeter.load(bundle.folder), rated_photos(data, split)
    photos = read_manifest(data) if (data / "photos").is_dir() else []
    photos = [photo for photo in photos if photo.split == split]
    readings = {method: severity.readings(meter, rated, method) for method in METHODS}
    tables = {
        method: severity.agreement(readings[method])
        | severity.near_zero(meter, photos, method)
        | severity.on_non_leaves(meter, photos, method)
        for method in METHODS
    }
    pairs = {name: severity.rated_pairs(each) for name, each in readings[DEFAULT_METHOD].items()}
    plots = [_scatter(name, each) for name, each in pairs.items() if each]
    return tables | {"steadiness": steadiness(meter, rated)}, plots


def _scatter(name: str, pairs: Sequence[tuple[float, Measurement]]) -> Figure:
    """Measured against true severity, with each interval. Points under the diagonal read low."""
    true, found = np.transpose([(true, each.percent) for true, each in pairs])
    figure = Figure((4.6, 4.6), dpi=110, layout="constrained")
    axes = figure.add_subplot(title=name, xlabel="True severity, %", ylabel="Measured severity, %")
    axes.axline((0, 0), slope=1, color="0.6", linestyle="--")
    if intervals := [each.interval for _, each in pairs if each.interval]:
        axes.vlines(true, *np.transpose(intervals), color="0.8", linewidth=1)
    axes.plot(true, found, "o", markersize=4)
    limits = (0, 1.05 * max(true.max(), found.max(), 1))
    axes.set(xlim=limits, ylim=limits)
    return figure
