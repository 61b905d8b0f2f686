"""One setting's range in a search space: its Optuna distribution, and how it narrows."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from optuna import distributions
from pydantic import PositiveFloat, PositiveInt, model_validator

from leafscope.storage.documents import StrictModel

type Value = bool | int | float | str

_LEADERS = (0.6, 0.25, 0.15)
"""How far the best three trials each pull a range's centre."""


class Dimension(StrictModel):
    """A setting's values: `choices`, or `low` to `high` in even `step`s or on a `log` scale."""

    choices: list[Value] = []
    low: int | float | None = None
    high: int | float | None = None
    step: PositiveInt | PositiveFloat | None = None
    log: bool = False

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> Self:
        ends = [each for each in (self.low, self.high) if each is not None]
        if [bool(self.choices), bool(self.step), self.log].count(True) != 1:
            raise ValueError("give one of `choices`, `step` and `log: true`")
        if len(ends) != (0 if self.choices else 2) or ends != sorted(ends):
            raise ValueError("a range needs `low` up to `high`, and `choices` takes neither")
        if self.log and ends[0] <= 0:
            raise ValueError("a log range must start above zero")
        return self

    @property
    def extremes(self) -> list[Any]:
        """All the choices, or both ends of the range. If these are valid, every value is."""
        return self.choices or [self._value(0), self._value(self._length)]

    @property
    def distribution(self) -> distributions.BaseDistribution:
        """The same values, for Optuna to sample."""
        if self.choices:
            return distributions.CategoricalDistribution(self.choices)
        low, high = self.extremes
        if isinstance(low, int) and isinstance(self.step, int):
            return distributions.IntDistribution(low, high, step=self.step)
        return distributions.FloatDistribution(low, high, log=self.log, step=self.step)

    def __contains__(self, value: Any) -> bool:
        ends = self.extremes
        return bool(value in ends if self.choices else ends[0] <= value <= ends[1])

    def rounded(self, value: Value) -> Value:
        """Drop a sampled value's floating-point noise, so that 0.30000000000000004 reads 0.3."""
        return value if self.choices else self._value(self._place(value))

    def narrowed(self, ranked: Sequence[Any]) -> Self:
        """Return this dimension about half as wide. `ranked` has the values tried, best first.

        Choices keep those whose best trials ranked highest. A range closes in on the leading
        trials, on its own scale. It stays wider than half where that is needed to keep them all:
        if good trials lie far apart, there is no evidence yet for leaving either end out.
        """
        if self.choices:
            leading = [
                each for each in dict.fromkeys([*ranked, *self.choices]) if each in self.choices
            ]
            kept = leading[: math.ceil(len(self.choices) / 2)]
            return self.model_copy(update={"choices": [c for c in self.choices if c in kept]})
        places = np.clip([self._place(each) for each in ranked[: len(_LEADERS)]], 0, self._length)
        half = self._length / 2 if self.log else math.ceil(self._length / 2)
        width = max(half, float(np.ptp(places)))
        start = np.average(places, weights=_LEADERS[: len(places)]) - width / 2
        start = np.clip(start, max(max(places) - width, 0), min(*places, self._length - width))
        start = float(start) if self.log else round(start)
        return self.model_copy(
            update={"low": self._value(start), "high": self._value(start + width)}
        )

    @property
    def _length(self) -> float:
        """The width of the range, in steps or in natural logarithms."""
        return self._place(self.high) if self.log else math.floor(self._place(self.high))

    def _place(self, value: Any) -> float:
        if self.log:
            return math.log(value / self.low)
        return float(round((value - self.low) / self.step, 6))

    def _value(self, place: float) -> int | float:
        assert self.low is not None
        if self.step is None:
            return float(f"{self.low * math.exp(place):.6g}")
        return round(self.low + round(place) * self.step, 10)
