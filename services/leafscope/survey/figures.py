"""Draws a survey's charts: disease progress curves, treatment means and residuals."""

import io
import warnings
from collections.abc import Mapping
from itertools import cycle
from textwrap import fill

import numpy as np
from matplotlib import font_manager, rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import stats

from leafscope.survey.anova import Anova
from leafscope.survey.dates import When, day_number
from leafscope.survey.summary import Summary
from leafscope.survey.treatments import Mean, Trial

# Okabe and Ito's colours, which the colour-blind can tell apart, less the yellow. Each curve also
# has its own marker and dashes, so that colour is never needed.
_COLOURS = ("#000000", "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
_MARKERS = "os^Dv<>PXph*"
_DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)))
_GREY = "#8c8c8c"
_MOST_NAMED_CURVES = 24
_MOST_NAMED_MEANS = 60
_MOST_TICKS = 12
_WIDTH = 7.2  # Inches: the width of a journal's page.
_OTHER_SCRIPTS = ("Noto Sans CJK JP", "Microsoft YaHei", "Nirmala UI", "Arial Unicode MS")


def figures(summary: Summary) -> dict[str, bytes]:
    """Draw every chart that applies, and return the files' contents by name."""
    installed = font_manager.get_font_names()
    with (
        rc_context(
            {
                "text.parse_math": False,  # A name is text, even with dollar signs in it.
                "svg.fonttype": "none",  # The viewer's fonts draw it, so any script shows.
                "svg.hashsalt": "leafscope",  # The same data then gives the same file.
                "font.family": ["sans-serif", *(f for f in _OTHER_SCRIPTS if f in installed)],
                "font.size": 9,
                "axes.spines.top": False,
                "axes.spines.right": False,
                "legend.frameon": False,
                "figure.constrained_layout.use": True,
            }
        ),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        progress, trial = _progress(summary), summary.trial
        files = {"progress.png": _saved(progress, "png"), "progress.svg": _saved(progress, "svg")}
        if trial and any(treatment.mean for treatment in trial.treatments):
            files["treatments.svg"] = _saved(_means(trial), "svg")
        if trial and trial.anova:
            files["residuals.svg"] = _saved(_residuals(trial.anova, trial.by_area), "svg")
    return files


def _progress(summary: Summary) -> Figure:
    """A curve for each treatment with its standard errors, or for each plot of a survey."""
    curves: Mapping[str, Mapping[When, Mean]]
    if trial := summary.trial:
        curves = {treatment.name: treatment.progress for treatment in trial.treatments}
    else:
        curves = {
            plot.name: {when: Mean(1, value, None) for when, value in curve.items()}
            for plot, curve in summary.curves.items()
        }
    named = len(curves) <= _MOST_NAMED_CURVES
    legend_lines = sum(_label(name).count("\n") + 1.5 for name in curves) if named else 0
    figure = Figure((_WIDTH, max(3.8, 0.6 + 0.135 * legend_lines)))
    axes = figure.subplots()
    if named:
        styles = zip(cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES))
        lines = [
            axes.errorbar(
                [day_number(when) for when in curve],
                [mean.value for mean in curve.values()],
                [np.nan if mean.se is None else mean.se for mean in curve.values()],
                color=colour,
                marker=marker,
                linestyle=dashes,
                markersize=5,
                linewidth=1.4,
                elinewidth=0.8,
                capsize=2.5,
            ).lines[0]
            for curve, (colour, marker, dashes) in zip(curves.values(), styles, strict=False)
        ]
        for line in lines:
            line.set_clip_on(False)  # A marker at zero is drawn whole.
        title = "Treatment" if trial else "Plot"
        labels = [_label(name) for name in curves]
        figure.legend(lines, labels, title=title, loc="outside right upper", handlelength=3.5)
    else:  # One line with gaps, which is quick to draw however many curves there are.
        points = [
            point
            for curve in curves.values()
            for point in (*((day_number(w), m.value) for w, m in curve.items()), (np.nan, np.nan))
        ]
        axes.plot(*np.transpose(points), ".-", color=_GREY, linewidth=0.6, markersize=2)
    _mark_dates(axes, summary)
    axes.set(ylabel="Severity (% of leaf area)", ylim=(0, None))
    axes.grid(axis="y", alpha=0.25)
    return figure


def _mark_dates(axes: Axes, summary: Summary) -> None:
    """Tick the dates of assessment, leaving out any that would crowd the one before."""
    ticks = [summary.dates[0]]
    gap = (day_number(summary.dates[-1]) - day_number(ticks[0])) / (2 * _MOST_TICKS)
    for when in summary.dates[1:]:
        if day_number(when) - day_number(ticks[-1]) >= gap:
            ticks.append(when)
    axes.set_xticks([day_number(when) for when in ticks], [str(when) for when in ticks])
    if summary.time_heading == "date":
        for label in axes.get_xticklabels():
            label.set(rotation=30, horizontalalignment="right")
    axes.set_xlabel(summary.time_heading.title())
    if len(summary.dates) == 1:
        axes.set_xlim(day_number(ticks[0]) - 1, day_number(ticks[0]) + 1)


def _means(trial: Trial) -> Figure:
    """Each treatment's mean and standard error, with its plots and its letters."""
    shown = [(each, each.mean) for each in trial.treatments if each.mean]
    if not (named := len(shown) <= _MOST_NAMED_MEANS):
        shown.sort(key=lambda pair: -pair[1].value)
    labels = [_label(treatment.name) for treatment, _ in shown]
    row_height = 0.17 + 0.13 * max(label.count("\n") + 1 for label in labels)
    figure = Figure((_WIDTH, 0.9 + row_height * len(shown) if named else 5))
    axes, rows = figure.subplots(), np.arange(len(shown))
    means, errors = zip(*((mean.value, mean.se or np.nan) for _, mean in shown), strict=True)
    plots = [(value, row) for row, (each, _) in enumerate(shown) for value in each.values]
    values, value_rows = np.transpose(plots)
    if named:
        axes.barh(rows, means, 0.66, color="#cfe0ea", edgecolor="#5b7483", linewidth=0.6)
        axes.errorbar(means, rows - 0.12, xerr=errors, fmt="none", color="black", capsize=3)
        axes.plot(
            values, value_rows + 0.14, "o", color="#333333", mfc="white", ms=3.5, clip_on=False
        )
        axes.set_yticks(rows, labels)
        for row, (treatment, mean) in enumerate(shown):
            end = max(mean.value + (mean.se or 0), *treatment.values)
            axes.annotate(
                treatment.group, (end, row), (8, 0), textcoords="offset points", va="center"
            )
    else:
        axes.plot(values, value_rows, ".", color=_GREY, markersize=2)
        axes.plot(means, rows, color="black")
        axes.set(ylabel="Treatments, from the highest mean", yticks=[])
    axes.margins(x=0.08)
    axes.set(xlabel=_quantity(trial.by_area), xlim=(0, None), ylim=(len(shown) - 0.4, -0.6))
    return figure


def _residuals(anova: Anova, by_area: bool) -> Figure:
    """Residuals against fitted values, and against the quantiles of a normal distribution."""
    figure = Figure((_WIDTH, 3))
    spread, normal = figure.subplots(1, 2, sharey=True)
    spread.axhline(0, color=_GREY, linewidth=0.8)
    spread.plot(anova.fitted, anova.residuals, "o", color=_COLOURS[1], markersize=4)
    spread.set(xlabel=f"Fitted value: {_quantity(by_area)}", ylabel="Residual")
    (quantiles, ordered), (slope, intercept, _) = stats.probplot(anova.residuals)
    normal.plot(quantiles, slope * quantiles + intercept, color=_GREY, linewidth=0.8)
    normal.plot(quantiles, ordered, "o", color=_COLOURS[1], markersize=4)
    normal.set(xlabel="Normal quantile")
    return figure


def _quantity(by_area: bool) -> str:
    return "AUDPC (%-days)" if by_area else "Severity (% of leaf area)"


def _label(name: str) -> str:
    return fill(name, 24, max_lines=3, placeholder="…")


def _saved(figure: Figure, kind: str) -> bytes:
    file = io.BytesIO()
    figure.savefig(file, format=kind, dpi=200, metadata={"Date": None} if kind == "svg" else None)
    return file.getvalue()
