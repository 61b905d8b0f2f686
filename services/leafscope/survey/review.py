"""Picks the leaves whose measurements the report asks the user to check."""

from dataclasses import dataclass
from heapq import nlargest
from statistics import median

from leafscope.survey.dates import When
from leafscope.survey.design import Plot
from leafscope.survey.joining import Survey
from leafscope.survey.results import LeafResult

_MOST_OF_A_KIND = 4
_LEAST_POINTS = 5
"""A range or a difference of fewer percentage points is not worth a look."""


@dataclass(frozen=True)
class FlaggedLeaf:
    """A leaf whose overlay should be checked, and the reason."""

    leaf: LeafResult
    plot: Plot
    when: When
    reason: str


def flag_leaves(survey: Survey) -> list[FlaggedLeaf]:
    """Pick a few leaves of each kind: wide intervals, outliers in their plot, and unmeasured."""
    uncertain, unlike, unmeasured = [], [], []
    for visit, leaves in survey.samples.items():
        percents = [leaf.percent for leaf in leaves if leaf.percent is not None]
        usual = median(percents) if len(percents) > 2 else None
        for leaf in leaves:
            if leaf.percent is None:
                unmeasured.append((float(bool(leaf.diseased)), leaf, visit, "Not measured"))
                continue
            low, high = leaf.likely_range or (0, 0)
            if high - low >= _LEAST_POINTS:
                reason = f"Wide range: {low:.0f} to {high:.0f}%"
                uncertain.append((high - low, leaf, visit, reason))
            if usual is not None and abs(leaf.percent - usual) >= _LEAST_POINTS:
                reason = f"Plot's median is {usual:.1f}%"
                unlike.append((abs(leaf.percent - usual), leaf, visit, reason))
    found: dict[LeafResult, FlaggedLeaf] = {}
    for kind in (uncertain, unlike, unmeasured):
        for _, leaf, visit, reason in nlargest(_MOST_OF_A_KIND, kind, key=lambda each: each[0]):
            found.setdefault(leaf, FlaggedLeaf(leaf, *visit, reason))
    return list(found.values())
