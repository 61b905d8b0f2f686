"""What plant pathologists report for a plot, on one date and over a season."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from statistics import fmean

import numpy as np
from natsort import natsorted

from leafscope.severity.rules import STAGES
from leafscope.survey.joining import Survey
from leafscope.survey.results import Leaf


@dataclass(frozen=True)
class Assessment:
    """One plot on one date. A figure is None when no leaf supports it."""

    plot: str
    date: date
    photos: int
    assessed: int
    measured: int
    incidence_percent: float | None
    mean_severity_percent: float | None
    severity_index_percent: float | None


@dataclass(frozen=True)
class Season:
    """One plot over the dates that have a mean severity. The areas need two of those."""

    plot: str
    dates: int
    days: int
    audpc: float | None
    audps: float | None


def audpc(days: Sequence[float], severities: Sequence[float]) -> float:
    """Area under the disease progress curve, in percent-days."""
    return float(np.trapezoid(severities, days))


def audps(days: Sequence[float], severities: Sequence[float]) -> float:
    """Area under the progress stairs: the first and last dates gain half a mean interval each."""
    interval = (days[-1] - days[0]) / (len(days) - 1)
    return audpc(days, severities) + (severities[0] + severities[-1]) / 2 * interval


def assess(survey: Survey) -> list[Assessment]:
    """By plot, with 2 before 10, and then by date."""
    return [_assessment(*key, survey.samples[key]) for key in natsorted(survey.samples)]


def curves(assessments: list[Assessment]) -> dict[str, dict[date, float]]:
    """Each plot's mean severity by date."""
    found: dict[str, dict[date, float]] = defaultdict(dict)
    for each in assessments:
        curve = found[each.plot]
        if each.mean_severity_percent is not None:
            curve[each.date] = each.mean_severity_percent
    return found


def season(plot: str, curve: dict[date, float]) -> Season:
    """The areas under one of `curves`."""
    if len(curve) < 2:
        return Season(plot, len(curve), 0, None, None)
    days, severities = [day.toordinal() for day in curve], list(curve.values())
    areas = (round(area(days, severities), 3) for area in (audpc, audps))
    return Season(plot, len(curve), days[-1] - days[0], *areas)


def rules_of(leaves: list[Leaf]) -> set[str]:
    """The rules that scored these leaves. A healthy stage scores nothing under any."""
    return {leaf.rule for leaf in leaves if leaf.stage_score}


def _assessment(plot: str, day: date, leaves: list[Leaf]) -> Assessment:
    worst = len(STAGES) - 1
    diseased = [100 * leaf.diseased for leaf in leaves if leaf.diseased is not None]
    percents = [leaf.percent for leaf in leaves if leaf.percent is not None]
    scores = [100 * leaf.stage_score / worst for leaf in leaves if leaf.stage_score is not None]
    counts = len(leaves), len(diseased), len(percents)
    if any(diseased) and not any(leaf.diseased and leaf.percent is not None for leaf in leaves):
        percents, scores = [], []  # Its healthy leaves alone would make a diseased plot look clean.
    if len(rules_of(leaves)) > 1:
        scores = []
    means = (round(fmean(values), 3) if values else None for values in (diseased, percents, scores))
    return Assessment(plot, day, *counts, *means)
