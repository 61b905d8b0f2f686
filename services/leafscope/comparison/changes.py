"""Records two models' answers for one photo, and classifies the change between them."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from leafscope.domain.diagnoses import Diagnosis
from leafscope.domain.findings import Outcome
from leafscope.domain.labels import NO_LEAF

NOTABLE_POINTS = 2
"""A severity that moves by more percentage points than this has changed."""


class Change(StrEnum):
    """How an answer changed, the most worrying first. Right and wrong need a known label."""

    NOW_WRONG = "now wrong"
    OTHER_ANSWER = "another answer"
    NOW_ANSWERED = "now answered"
    NOW_UNCERTAIN = "now uncertain"
    NOW_RIGHT = "now right"


@dataclass(frozen=True)
class Answer:
    """The part of a diagnosis that a caller acts on."""

    label: str
    """Empty where the outcome is uncertain, since the best label is then only a guess."""
    percent: float | None = None

    @classmethod
    def of(cls, diagnosis: Diagnosis) -> Self:
        finding, severity = diagnosis.finding, diagnosis.measured.severity
        without_disease = {Outcome.UNCERTAIN: "", Outcome.NO_LEAF: NO_LEAF}
        return cls(
            without_disease.get(finding.outcome, finding.predictions[0].label),
            severity.measurement.percent if severity else None,
        )


@dataclass(frozen=True)
class ComparedPhoto:
    """One photo's answers from the old and the new model."""

    name: str
    right_label: str
    """Empty where it is not known."""
    old: Answer
    new: Answer

    @property
    def change(self) -> Change | None:
        """How the label changed, if it did."""
        if self.new.label == self.old.label:
            return None
        if not self.new.label:
            return Change.NOW_UNCERTAIN
        if self.new.label == self.right_label:
            return Change.NOW_RIGHT
        if self.right_label and self.old.label in ("", self.right_label):
            return Change.NOW_WRONG
        return Change.OTHER_ANSWER if self.old.label else Change.NOW_ANSWERED

    @property
    def severity_came_or_went(self) -> bool:
        """Whether only one of the two models gave a severity."""
        return (self.old.percent is None) != (self.new.percent is None)

    @property
    def severity_shift(self) -> float:
        """How many points the severity moved. One that came or went counts from zero."""
        return abs((self.new.percent or 0) - (self.old.percent or 0))
