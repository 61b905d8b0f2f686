"""The kinds of dimension that a search has: how each is sampled, and how it narrows."""

import math
from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from pydantic import PositiveFloat, PositiveInt, model_validator
from ray import tune

from leafscope.storage.documents import StrictModel

type Value = bool | int | float | str

_LEADERS = (0.6, 0.25, 0.15)
"""How far the best three trials each pull a range's centre."""


class Dimension(StrictModel):
    """`choices`; or from `low` to `high`, in even `step`s or on a `log` scale."""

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
        """The values that must be valid for all to be."""
        return self.choices or [self._value(0), self._value(self._length)]

    def sample(self, rng: np.random.Generator) -> Value:
        if self.choices:
            return self.choices[int(tune.randint(0, len(self.choices)).sample(random_state=rng))]
        domain = (
            tune.uniform(0, self._length) if self.log else tune.randint(0, int(self._length) + 1)
        )
        return self._value(float(domain.sample(random_state=rng)))

    def narrowed(self, ranked: Sequence[Any]) -> Self:
        """About half as wide, given the values that were tried, the best first.

        Choices keep those whose best trials ranked highest. A range closes in on the leading
        trials, on its own scale, and always keeps the best.
        """
        if self.choices:
            leading = [
                each for each in dict.fromkeys([*ranked, *self.choices]) if each in self.choices
            ]
            kept = leading[: math.ceil(len(self.choices) / 2)]
            return self.model_copy(update={"choices": [c for c in self.choices if c in kept]})
        places = np.clip([self._place(each) for each in ranked[: len(_LEADERS)]], 0, self._length)
        width = self._length / 2 if self.log else math.ceil(self._length / 2)
        start = np.average(places, weights=_LEADERS[: len(places)]) - width / 2
        start = np.clip(start, max(places[0] - width, 0), min(places[0], self._length - width))
        start = float(start) if self.log else round(start)
        return self.model_copy(
            update={"low": self._value(start), "high": self._value(start + width)}
        )

    @property
    def _length(self) -> float:
        """In steps, or in natural logarithms."""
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
