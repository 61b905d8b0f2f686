"""Writes a survey's warnings: what was left out, assumed or not tested."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from leafscope.survey.dates import day_number, time_label
from leafscope.survey.names import listed
from leafscope.survey.plots import rules_of
from leafscope.survey.results import LeafResult
from leafscope.survey.summary import Summary
from leafscope.survey.treatments import off_schedule

_LONGEST_INTERVAL_DAYS = 240
"""A longer one is most likely a mistyped year, or two seasons in one table."""


def cautions(summary: Summary) -> Iterator[str]:
    """Yield one sentence for each kind of problem in a survey, the most serious first."""
    survey, trial, leaves = summary.survey, summary.trial, summary.survey.leaves
    if trial and trial.untested_reason:
        yield f"there is no test of the treatments, because {trial.untested_reason}"
    yield from survey.design_notes
    for earlier, later in pairwise(summary.dates):
        if (gap := day_number(later) - day_number(earlier)) > _LONGEST_INTERVAL_DAYS:
            yield (
                f"the areas span {gap:g} days with no assessment, from {time_label(earlier)} to "
                f"{time_label(later)}; check those dates, and analyse each season apart"
            )

    visits = defaultdict(list)
    for plot, when in survey.samples:
        visits[plot].append(when)
    unmeasured = [leaf for leaf in leaves if leaf.percent is None]
    for names, fault in (
        (survey.without_result, "left out, being in the table but not in the results"),
        (survey.without_plot, "left out, being in the results but not in the table or pattern"),
        (
            _photos([leaf for leaf in leaves if leaf.pooled]),
            "the leaves of these photos are known only as a sum, in which large leaves weigh more "
            "and incidence is lost; for each leaf to count once, give the --leaves-csv table",
        ),
        (
            _photos([leaf for leaf in unmeasured if leaf.diseased]),
            "diseased but not measured, so their plots' severity may be too low",
        ),
        (
            _photos([leaf for leaf in unmeasured if not leaf.diseased]),
            "these photos have leaves that were not measured, and that the means leave out",
        ),
        (
            [plot.name for plot, curve in summary.curves.items() if trial and not curve],
            "these plots have no severity on any date, and count as missing",
        ),
        (
            [] if trial else off_schedule(visits),  # In a trial, this is a reason for no test.
            "these have other dates than most plots, so areas do not compare",
        ),
    ):
        if names:
            yield f"{fault}: {listed(names)}"
    if len(segmenters := summary.results.segmenters) > 1:
        yield f"leaves were measured by different models ({listed(segmenters)}), which may disagree"
    if len(rules := rules_of(leaves)) > 1:
        yield (
            f"leaves were graded by different rules ({listed(sorted(rules))}), so a plot that "
            "mixes them has no index; to use one, give `severity` a --label"
        )


def _photos(leaves: list[LeafResult]) -> list[str]:
    return list(dict.fromkeys(leaf.image_id for leaf in leaves))
