"""Computes each plot's incidence, severity and index by date, and its AUDPC over the season."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from natsort import natsorted

from leafscope.severity.rules import STAGES
from leafscope.survey.dates import When, day_number
from leafscope.survey.design import Plot
from leafscope.survey.joining import Survey
from leafscope.survey.results import LeafResult

type Curve = dict[When, float]
"""Mean severity on each date that has one, the earliest first."""


@dataclass(frozen=True)
class Assessment:
    """One plot's incidence, mean severity and McKinney's severity index on one date.

    Each is None where there are no data for it.
    """

    plot: Plot
    date: When
    photos: int
    assessed: int
    measured: int
    incidence_percent: float | None
    mean_severity_percent: float | None
    severity_index_percent: float | None


@dataclass(frozen=True)
class Season:
    """One plot's AUDPC and AUDPS. They are None unless it has a severity on two dates or more."""

    plot: Plot
    dates: int
    days: float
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
    """Summarise each plot on each date. Plots are in natural order, with 2 before 10."""
    visits = natsorted(survey.samples, key=lambda visit: (visit[0].name, day_number(visit[1])))
    return [_assessment(*visit, survey.samples[visit]) for visit in visits]


def curves(assessments: list[Assessment]) -> dict[Plot, Curve]:
    """Collect each plot's mean severities into its disease progress curve."""
    found: dict[Plot, Curve] = {}
    for each in assessments:
        curve = found.setdefault(each.plot, {})
        if each.mean_severity_percent is not None:
            curve[each.date] = each.mean_severity_percent
    return found


def season(plot: Plot, curve: Curve) -> Season:
    """Compute the AUDPC and AUDPS of a plot's progress curve."""
    if len(curve) < 2:
        return Season(plot, len(curve), 0, None, None)
    days, severities = [day_number(when) for when in curve], list(curve.values())
    areas = (round(area(days, severities), 3) for area in (audpc, audps))
    return Season(plot, len(curve), round(days[-1] - days[0], 2), *areas)


def rules_of(leaves: list[LeafResult]) -> set[str]:
    """The names of the grading rules behind these leaves' stages, ignoring healthy leaves."""
    return {leaf.rule for leaf in leaves if leaf.stage_score}


def _assessment(plot: Plot, when: When, leaves: list[LeafResult]) -> Assessment:
    worst = len(STAGES) - 1
    diseased = [100 * leaf.diseased for leaf in leaves if leaf.diseased is not None]
    percents = [leaf.percent for leaf in leaves if leaf.percent is not None]
    scores = [100 * leaf.stage_score / worst for leaf in leaves if leaf.stage_score is not None]
    photos, measured = len({leaf.image_id for leaf in leaves}), len(percents)
    if any(diseased) and not any(leaf.diseased and leaf.percent is not None for leaf in leaves):
        percents, scores = [], []  # Its healthy leaves alone would make a diseased plot look clean.
    if len(rules_of(leaves)) > 1:
        scores = []
    if any(leaf.pooled and leaf.stage_score is None for leaf in leaves):
        diseased, scores = [], []  # A photo's sum does not say how many of its leaves are diseased.
    means = (round(fmean(values), 3) if values else None for values in (diseased, percents, scores))
    return Assessment(plot, when, photos, len(diseased), measured, *means)
