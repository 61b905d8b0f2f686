"""Detects out-of-distribution photos by their distance from the training photos' features."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from leafscope.models.runtime import Floats


@dataclass(frozen=True)
class Prototypes:
    """The mean training features of each label in each setting, whitened and of unit length.

    Distances are cosine, not Euclidean: a new crop's features fall between those of known crops, so
    by Euclidean distance they lie near all of them.
    """

    mean: Floats
    projection: Floats
    directions: Floats
    settings: NDArray[np.str_]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(**{**stored, "projection": stored["projection"].astype(np.float32)})

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self) | {"projection": self.projection.astype(np.float16)}
        np.savez_compressed(path, **arrays)

    def nearest(self, features: Floats) -> tuple[str, float]:
        """The setting of the nearest prototype, and the cosine distance to it."""
        # Unlike `@`, einsum starts no threads to compete with the other photos'.
        whitened = np.einsum("f,fw->w", unit_length(features) - self.mean, self.projection)
        cosines = np.einsum("pw,w->p", self.directions, unit_length(whitened))
        return str(self.settings[cosines.argmax()]), 1 - float(cosines.max())


def unit_length(vectors: Floats) -> Floats:
    """Each vector along the last axis, scaled to a length of one."""
    return np.asarray(vectors / (np.sqrt((vectors * vectors).sum(-1, keepdims=True)) + 1e-9))
