"""Draws a classifier's confusion matrix, and its ROC, calibration and coverage curves."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.calibration import calibration_curve
from sklearn.metrics import roc_curve

from leafscope_training.evaluation import scores
from leafscope_training.evaluation.diagnosing import Case


def confusion_matrix(cases: Sequence[Case], labels: Sequence[str]) -> Figure:
    """Draw the confusion matrix, shaded by each row's shares and with the counts written in."""
    counts = scores.confusion(cases, labels)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    axes = _axes("Confusion matrix", "Predicted", "True", side=min(4 + 0.17 * len(labels), 30))
    axes.imshow(shares**0.5, cmap="Greens", vmin=0, vmax=1)
    axes.set_xticks(range(len(labels)), labels, rotation=90, fontsize=7)
    axes.set_yticks(range(len(labels)), labels, fontsize=7)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.4 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", size=6, color=colour)
    return _figure(axes)


def roc(cases: Sequence[Case], labels: Sequence[str]) -> Figure:
    """Draw each label's one-against-rest ROC curve, and name the five with the lowest AUC."""
    figures = scores.per_label(cases, labels)
    weakest = sorted(set(figures) & set(labels), key=lambda label: figures[label]["auc"])[:5]
    axes = _axes("ROC, each label against the rest", "False positive rate", "True positive rate")
    for label, column in zip(labels, scores.chances(cases, labels).T, strict=True):
        if label in figures:
            curve = roc_curve([case.photo.label == label for case in cases], column)[:2]
            if label in weakest:
                axes.plot(*curve, label=f"{label}, AUC {figures[label]['auc']:.3f}")
            else:
                axes.plot(*curve, color="0.75", linewidth=0.6, zorder=1)
    return _figure(axes)


def calibration(groups: dict[str, list[Case]]) -> Figure:
    """Draw a reliability diagram for each group. A calibrated model lies on the diagonal."""
    axes = _axes("Calibration", "Probability of the best label", "Share that is right")
    axes.plot([0, 1], [0, 1], color="0.75", linestyle="--")
    for name, cases in groups.items():
        right, confidences = [*map(scores.is_right, cases)], [*map(scores.confidence, cases)]
        shares, means = calibration_curve(right, confidences, n_bins=8, strategy="quantile")
        axes.plot(means, shares, marker="o", label=name)
    return _figure(axes)


def coverage(groups: dict[str, list[Case]]) -> Figure:
    """Draw accuracy against coverage as the threshold falls. Dots mark what the bundle does."""
    axes = _axes("Accuracy against coverage", "Share answered", "Share of answers that is right")
    for name, cases in groups.items():
        right = [scores.is_right(c) for c in sorted(cases, key=scores.confidence, reverse=True)]
        answered = np.arange(1, len(cases) + 1)
        (line,) = axes.plot(answered / len(cases), np.cumsum(right) / answered, label=name)
        if answers := [scores.is_right(case) for case in cases if not case.plain.doubt]:
            axes.plot(len(answers) / len(cases), np.mean(answers), "o", color=line.get_color())
    return _figure(axes)


def _axes(title: str, across: str, up: str, side: float = 4.6) -> Axes:
    figure = Figure((side, side), dpi=110, layout="constrained")
    return figure.add_subplot(title=title, xlabel=across, ylabel=up)


def _figure(axes: Axes) -> Figure:
    if axes.get_legend_handles_labels()[1]:
        axes.legend(fontsize=8)
    figure = axes.get_figure(root=True)
    assert figure is not None
    return figure
