"""Compares a trial's treatments, with the plot as the experimental unit."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from natsort import natsorted

from leafscope.errors import InvalidInputError
from leafscope.survey.anova import Anova, UntestableError, analyse
from leafscope.survey.dates import When, day_number, time_label
from leafscope.survey.design import Plot
from leafscope.survey.names import listed, name_key
from leafscope.survey.plots import Curve, season
from leafscope.survey.tukey import Groups, tukey_groups


@dataclass(frozen=True)
class Mean:
    """A mean of plots, and its standard error if there are two or more."""

    plots: int
    value: float
    se: float | None


@dataclass(frozen=True)
class Treatment:
    """One treatment's mean, percent control, Tukey letters and progress curve."""

    name: str
    values: list[float]
    """The AUDPC of each of its plots that has one or, in a trial of one date, the severity."""
    mean: Mean | None
    """The mean of `values`, or None if its plots' dates differ."""
    relative_audpc: float | None
    control_percent: float | None
    group: str
    progress: dict[When, Mean]
    """Its severity on each date."""


@dataclass(frozen=True)
class Trial:
    """A trial's treatments, with the control first, and their test or the reason there is none."""

    treatments: list[Treatment]
    control: str
    by_area: bool
    """The response is AUDPC. In a trial of one date, it is that date's severity."""
    anova: Anova | None
    groups: Groups | None
    untested_reason: str

    @property
    def adjusted(self) -> bool:
        """Whether the means are adjusted for blocks, because some blocks lack some treatments."""
        return bool(self.anova and not self.anova.complete)


def compare(curves: Mapping[Plot, Curve], control: str | None = None) -> Trial:
    """Summarise the treatments, and test them by analysis of variance and Tukey's test.

    A plot with no severity on any date counts as missing.
    """
    plots: dict[str, list[Plot]] = defaultdict(list)
    for plot in curves:
        plots[plot.treatment].append(plot)
    control = _control_among(natsorted(plots), control)
    by_area = len({when for curve in curves.values() for when in curve}) != 1
    responses = {
        plot: response
        for plot, curve in curves.items()
        if (response := _response(plot, curve, by_area)) is not None
    }
    try:
        anova, reason = _tested(curves, responses), ""
    except UntestableError as error:
        anova, reason = None, str(error)
    groups = tukey_groups(anova) if anova else None

    values = {name: [responses[p] for p in own if p in responses] for name, own in plots.items()}
    schedules = {name: {tuple(curves[p]) for p in own} - {()} for name, own in plots.items()}
    means = {name: _mean(own) for name, own in values.items() if own and len(schedules[name]) == 1}
    if anova and not anova.complete:
        # A treatment that lacks its plot in the worst block would otherwise look better than it is.
        errors = anova.covariance.diagonal() ** 0.5
        for name, value, se in zip(anova.treatments, anova.means, errors, strict=True):
            means[name] = Mean(len(values[name]), max(float(value), 0.0), float(se))

    def summary(name: str) -> Treatment:
        relative = control_percent = None
        if mean := means.get(name):
            (dates,) = schedules[name]
            if by_area:
                relative = mean.value / (100 * (day_number(dates[-1]) - day_number(dates[0])))
            if control in means and means[control].value and schedules[control] == {dates}:
                control_percent = 100 * (1 - mean.value / means[control].value)
        letters = groups.letters.get(name, "") if groups else ""
        progress = _progress([curves[plot] for plot in plots[name]])
        return Treatment(name, values[name], mean, relative, control_percent, letters, progress)

    names = sorted(natsorted(plots), key=lambda name: name != control)
    return Trial(list(map(summary, names)), control, by_area, anova, groups, reason)


def off_schedule(dates: Mapping[Plot, Sequence[When]]) -> list[str]:
    """List the plots that were assessed on other dates than most, each with one such date."""
    if not dates:
        return []
    ((usual, _),) = Counter(map(frozenset, dates.values())).most_common(1)
    found = []
    for plot, own in dates.items():
        if odd := usual.symmetric_difference(own):
            when = min(odd, key=day_number)
            found.append(f"{plot.name} ({'has' if when in own else 'lacks'} {time_label(when)})")
    return found


def _tested(curves: Mapping[Plot, Curve], responses: dict[Plot, float]) -> Anova:
    if odd := off_schedule({plot: list(curve) for plot, curve in curves.items() if curve}):
        raise UntestableError(
            f"the plots' dates differ, so their areas cannot be compared: {listed(odd)}. Correct "
            "the table, or leave those plots or those dates out of it"
        )
    treatments, blocks = [p.treatment for p in responses], [p.block for p in responses]
    return analyse(list(responses.values()), treatments, blocks)


def _response(plot: Plot, curve: Curve, by_area: bool) -> float | None:
    return season(plot, curve).audpc if by_area else next(iter(curve.values()), None)


def _control_among(names: list[str], control: str | None) -> str:
    if control is None:
        return ""
    if found := [name for name in names if name_key(name) == name_key(control)]:
        return found[0]
    raise InvalidInputError(f"--control {control!r} is not one of the treatments: {listed(names)}")


def _progress(curves: list[Curve]) -> dict[When, Mean]:
    dates = sorted({when for curve in curves for when in curve}, key=day_number)
    return {when: _mean([curve[when] for curve in curves if when in curve]) for when in dates}


def _mean(values: list[float]) -> Mean:
    se = stdev(values) / len(values) ** 0.5 if len(values) > 1 else None
    return Mean(len(values), fmean(values), se)
