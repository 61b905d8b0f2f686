"""What a reader of a survey's figures must be told: photos left out, and likely slips."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from leafscope.survey.joining import Survey
from leafscope.survey.statistics import rules_of

_MOST_NAMED = 5


def cautions(survey: Survey) -> Iterator[str]:
    """One sentence for each kind."""
    leaves = [leaf for sample in survey.samples.values() for leaf in sample]
    unmeasured = [leaf.image_id for leaf in leaves if leaf.diseased and leaf.percent is None]
    for names, fault in (
        (survey.without_result, "left out, being in the table but not in the results"),
        (survey.without_plot, "left out, being in the results but not in the table"),
        (unmeasured, "diseased but not measured, so their plots' severity may be too low"),
        (_off_schedule(survey), "these have other dates than most plots, so areas do not compare"),
    ):
        if names:
            yield f"{fault}: {_listed(names)}"
    if len(rules := rules_of(leaves)) > 1:
        yield (
            f"leaves were graded by different rules ({_listed(sorted(rules))}), so a plot that "
            "mixes them has no index; to use one, give `severity` a --label"
        )


def _off_schedule(survey: Survey) -> list[str]:
    """A mistyped plot or date shows as a plot whose dates are its own."""
    dates: dict[str, set[date]] = defaultdict(set)
    for plot, day in survey.samples:
        dates[plot].add(day)
    ((usual, _),) = Counter(map(frozenset, dates.values())).most_common(1)
    return [
        f"{plot} ({'has' if min(odd) in own else 'lacks'} {min(odd)})"
        for plot, own in dates.items()
        if (odd := own ^ usual)
    ]


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(map(repr, names[:_MOST_NAMED])) + f" and {more} more" * (more > 0)
