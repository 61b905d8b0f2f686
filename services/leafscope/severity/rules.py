"""Loads and looks up grading rules, which map a severity percentage to a grade and a stage."""

from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from leafscope.domain.labels import (
    KNOWN_CROPS,
    is_misspelling,
    label_named,
    other_names,
    snake_case,
)
from leafscope.errors import InvalidInputError
from leafscope.severity.methods import DEFAULT_METHOD, METHODS
from leafscope.storage.documents import StrictModel

StageName = Literal["healthy", "early", "middle", "late"]
STAGES: tuple[StageName, ...] = get_args(StageName)
ANY_LABEL = "*"
_LONGEST_LABEL = 200

_AnyCase = BeforeValidator(lambda value: value.lower() if isinstance(value, str) else value)
_Percent = Annotated[
    float,
    BeforeValidator(lambda value: value.rstrip("% ") if isinstance(value, str) else value),
    Field(ge=0, le=100),
]


class Grade(StrictModel):
    """One grade of a rule. It begins at `from` percent, fading in across `overlap` points."""

    stage: Annotated[StageName, _AnyCase]
    name: str = ""
    start: _Percent = Field(default=0, alias="from")
    overlap: _Percent = 0

    def reached(self, percent: float) -> float:
        """The degree, from 0 to 1, to which a percentage is in this grade or a later one."""
        if self.overlap == 0:
            return float(percent >= self.start)
        return min(1, max(0, 0.5 + (percent - self.start) / self.overlap))


class Rule(StrictModel):
    """A grading scale: its grades from mildest to worst, and the labels and methods it is for."""

    name: str
    labels: list[str] = Field(default=[ANY_LABEL], min_length=1)
    methods: list[Annotated[str, _AnyCase]] = Field(default=[DEFAULT_METHOD], min_length=1)
    grades: list[Grade] = Field(min_length=2)

    @field_validator("methods")
    @classmethod
    def _known(cls, methods: list[str]) -> list[str]:
        if not set(methods) <= set(METHODS):
            raise ValueError(f"choose from {', '.join(METHODS)}")
        return methods

    @field_validator("labels")
    @classmethod
    def _normalised(cls, labels: list[str]) -> list[str]:
        if any(not snake_case(label) and label != ANY_LABEL for label in labels):
            raise ValueError('write each label as crop/condition, as a crop, or as "*"')
        return [label_named(label) or ANY_LABEL for label in labels]

    @model_validator(mode="after")
    def _grades_rise(self) -> Self:
        if self.grades[0].start or self.grades[0].overlap:
            raise ValueError("the first grade starts at 0; give it no `from` or `overlap`")
        for number, (lower, upper) in enumerate(pairwise(self.grades), start=2):
            if upper.start <= lower.start:
                raise ValueError(f"grade {number} needs a `from` above {lower.start:g}")
            if STAGES.index(upper.stage) < STAGES.index(lower.stage):
                raise ValueError(f"grade {number} is {upper.stage}, which is before {lower.stage}")
            if upper.overlap > (room := 2 * (upper.start - lower.start) - lower.overlap) + 1e-9:
                raise ValueError(
                    f"grade {number} reaches into the overlap before it; narrow that one, or "
                    f"keep this `overlap` to {max(room, 0):g}"
                )
        if self.grades[-1].start + self.grades[-1].overlap / 2 > 100:
            raise ValueError("the last grade's overlap reaches past 100; narrow it")
        return self


class RuleFile(StrictModel):
    """The schema of a rule file."""

    format_version: Literal[1]
    rules: list[Rule] = Field(min_length=1)

    @model_validator(mode="after")
    def _rules_do_not_clash(self) -> Self:
        owners: dict[tuple[str, str], Rule] = {}
        for rule in self.rules:
            for key in ((label, method) for label in rule.labels for method in rule.methods):
                if (owner := owners.setdefault(key, rule)) is not rule:
                    raise ValueError(f"{owner.name!r} and {rule.name!r} both grade {key[0]}")
        return self


class Rules:
    """The grading rules in use: those of a user's file, if any, and then the shipped ones."""

    def __init__(self, path: Path | None = None) -> None:
        shipped = Path(__file__).with_name("rules.yaml")
        self._files = [RuleFile.load(each) for each in (path, shipped) if each is not None]
        named = {label for file in self._files for rule in file.rules for label in rule.labels}
        self._labels = sorted(named - {ANY_LABEL})
        self._crops = sorted(set(map(_crop, self._labels)))

    @property
    def own(self) -> list[Rule]:
        """The rules from the user's file."""
        return [rule for file in self._files[:-1] for rule in file.rules]

    def find(self, label: str, method: str, *, check: bool = True) -> Rule:
        """Find the rule for a label and a method.

        Each file is searched for the label, then its crop, then "*". A method with no rule is
        graded as the default method is. A label that looks like a misspelling of a rule's is
        refused, unless `check` is False.
        """
        if check:
            self._check(label)
        label = label_named(label, self._crops)
        return next(
            rule
            for measure in (method, DEFAULT_METHOD)
            for file in self._files
            for wanted in (label, _crop(label), ANY_LABEL)
            for rule in file.rules
            if _flat(wanted) in map(_flat, rule.labels) and measure in rule.methods
        )

    def _check(self, given: str) -> None:
        if len(given) > _LONGEST_LABEL:
            raise InvalidInputError(f"the label is over {_LONGEST_LABEL} characters long")
        label = label_named(given, self._crops)
        if _flat(label) not in map(_flat, self._labels) and (meant := self._nearly(label)):
            raise InvalidInputError(
                f"there is no rule for {given!r}; did you mean {meant}? If not, leave the label "
                "out, and the general rule grades the leaves"
            )

    def _nearly(self, label: str) -> str | None:
        """The label or crop with a rule of its own that this label was probably meant to be."""
        crop, slash, condition = label.partition("/")
        if crop in {*KNOWN_CROPS, *self._crops}:
            for each in self._labels:
                if _crop(each) == crop and is_misspelling(condition, each.partition("/")[2]):
                    return each
            return None
        # Without a slash, the crop may stand anywhere: "leaf rust of coffee".
        parts = [crop] if slash else [crop, *crop.split("_")]
        for each in self._crops:
            names = (each, *other_names(each))
            if any(is_misspelling(part, name) for part in parts for name in names):
                return each
        return None


def _crop(label: str) -> str:
    """The crop of a rule's label, which may be a crop alone."""
    return label.partition("/")[0]


def _flat(label: str) -> str:
    """Drop a label's slash, so that `okra_black_spot` matches `okra/black_spot`."""
    return label.replace("/", "_")
