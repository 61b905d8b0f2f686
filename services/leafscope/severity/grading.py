"""Grades a percentage: fuzzy memberships, a stage, and a Horsfall-Barratt class."""

from bisect import bisect_left
from collections.abc import Collection
from itertools import pairwise

from leafscope.domain.measurements import Grading
from leafscope.severity.rules import STAGES, Rule

_HORSFALL_BARRATT_LIMITS = (0, 3, 6, 12, 25, 50, 75, 88, 94, 97)
_DIGITS = 6


def memberships(rule: Rule, percent: float) -> dict[str, float]:
    """Compute each stage's fuzzy membership. They sum to one, and at most two are above zero."""
    reached = [round(grade.reached(percent), _DIGITS) for grade in rule.grades]
    shares: dict[str, float] = dict.fromkeys(STAGES, 0)
    for grade, (this, following) in zip(rule.grades, pairwise([*reached, 0]), strict=True):
        shares[grade.stage] = round(shares[grade.stage] + this - following, _DIGITS)
    return shares


def graded(rule: Rule, percent: float) -> Grading:
    """Grade a percentage under a rule."""
    # Overlaps are centred on the limits, so this is the grade with the highest membership.
    grade = next(each for each in reversed(rule.grades) if percent >= each.start)
    return Grading(grade.stage, memberships(rule, percent), grade.name, rule.name)


def with_stages_merged(grading: Grading, excluded: Collection[str], into: str) -> Grading:
    """Move the memberships of the `excluded` stages to another stage."""
    moved = round(sum(grading.memberships[stage] for stage in (into, *excluded)), _DIGITS)
    shares = {**grading.memberships, **dict.fromkeys(excluded, 0.0), into: moved}
    if grading.stage in excluded:
        return Grading(into, shares, "", grading.rule)
    return Grading(grading.stage, shares, grading.grade, grading.rule)


def horsfall_barratt_class(percent: float) -> int:
    """The class on the Horsfall-Barratt scale: 1 for no lesions, 12 for all, 2 to 11 between.

    A limit belongs to the class below it.
    """
    return 12 if percent == 100 else bisect_left(_HORSFALL_BARRATT_LIMITS, percent) + 1
