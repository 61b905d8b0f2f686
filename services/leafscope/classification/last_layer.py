"""A pass's final linear layer, kept outside its TFLite file so that it can be fitted again."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np

from leafscope.models.runtime import Floats


@dataclass(frozen=True)
class LastLayer:
    """Maps features to logits. `kernel` has a column for each label."""

    kernel: Floats
    bias: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(**stored)

    def save(self, path: Path) -> None:
        np.savez(path, kernel=self.kernel.astype(np.float32), bias=self.bias.astype(np.float32))

    def logits(self, features: Floats) -> Floats:
        """Compute the logits of a batch of features."""
        # Unlike `@`, einsum starts no threads to compete with the other photos'.
        return np.asarray(np.einsum("nf,fk->nk", features, self.kernel) + self.bias)
