"""From a percentage to memberships, a stage and a class."""

from bisect import bisect_left
from itertools import pairwise

from leafscope.severity.rules import STAGES, Rule
from leafscope.v1.severity_pb2 import Severity, Stage

_HORSFALL_BARRATT_LIMITS = (0, 3, 6, 12, 25, 50, 75, 88, 94, 97)
_DIGITS = 6


def memberships(rule: Rule, percent: float) -> dict[str, float]:
    """Membership of each stage. They sum to one, and no more than two are above zero."""
    reached = [round(grade.reached(percent), _DIGITS) for grade in rule.grades]
    shares: dict[str, float] = dict.fromkeys(STAGES, 0)
    for grade, (this, following) in zip(rule.grades, pairwise([*reached, 0]), strict=True):
        shares[grade.stage] = round(shares[grade.stage] + this - following, _DIGITS)
    return shares


def apply_rule(severity: Severity, rule: Rule) -> None:
    """Fill in the fields that follow from `severity.percent` under a rule."""
    # Overlaps are centred on the limits, so this is the grade with the highest membership.
    grade = next(each for each in reversed(rule.grades) if severity.percent >= each.start)
    severity.stage = Stage.Value(f"STAGE_{grade.stage.upper()}")
    severity.memberships.update(memberships(rule, severity.percent))
    severity.grade, severity.rule = grade.name, rule.name


def horsfall_barratt_class(percent: float) -> int:
    """1 for none, 12 for all, and 2 to 11 between; a limit belongs to the class below it."""
    return 12 if percent == 100 else bisect_left(_HORSFALL_BARRATT_LIMITS, percent) + 1
