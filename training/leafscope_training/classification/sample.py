"""Stores a sample of training features, so that labels can be added without the photos."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from leafscope.models.runtime import Floats

EACH_KIND = 30
"""How many examples are kept of each label from each source."""


@dataclass(frozen=True)
class FeatureSample:
    """The last layer's input for some training examples, with the label and source of each."""

    features: Floats
    labels: NDArray[np.str_]
    sources: NDArray[np.str_]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(**{**stored, "features": stored["features"].astype(np.float32)})

    @classmethod
    def joined(cls, samples: Sequence[Self]) -> Self:
        columns = zip(*(vars(each).values() for each in samples), strict=True)
        return cls(*map(np.concatenate, columns))

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self) | {"features": self.features.astype(np.float16)}
        np.savez_compressed(path, **arrays)

    def where(self, chosen: NDArray[Any]) -> Self:
        """The examples that a mask or an array of indices picks."""
        return type(self)(*(column[chosen] for column in vars(self).values()))

    def thinned(self) -> Self:
        """At most `EACH_KIND` examples of each label from each source, chosen at random."""
        return self.where(
            some_of_each(list(zip(self.labels, self.sources, strict=True)), EACH_KIND)
        )


def some_of_each(kinds: Sequence[tuple[str, ...]], most: int) -> NDArray[np.int64]:
    """Choose at most `most` items of each kind at random, and return their sorted indices."""
    counts, chosen = Counter[tuple[str, ...]](), []
    for index in np.random.default_rng(0).permutation(len(kinds)):
        counts[kinds[index]] += 1
        if counts[kinds[index]] <= most:
            chosen.append(index)
    return np.sort(np.array(chosen, np.int64))
