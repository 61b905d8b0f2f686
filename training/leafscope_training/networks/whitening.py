"""Whitens and quantises an encoder's tokens, so that a cache of them is a sixth of the size."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from leafscope.models.runtime import Floats
from leafscope.storage.outputs import atomic_write

STEPS = 24
"""How many steps of an int8 make one standard deviation."""
SAMPLE = 400
"""How many examples are enough to fit a whitening."""


@dataclass(frozen=True)
class Whitening:
    """Standardises the last block's class token, and takes the patches' principal components.

    The fields are in the order of the weights of a network's `whitening`.
    """

    class_kernel: Floats
    class_bias: Floats
    patch_kernel: Floats
    patch_bias: Floats

    @classmethod
    def fit(cls, tokens: Floats, width: int) -> Self:
        """Fit to a sample of the encoder's outputs, of shape (examples, tokens, channels)."""
        classes = tokens[:, 0, -width:].astype(np.float32)
        class_kernel = np.diag(STEPS / (classes.std(axis=0) + 1e-2))
        patches = tokens[:, 1::3].reshape(-1, tokens.shape[-1]).astype(np.float32)
        variances, axes = np.linalg.eigh(np.cov(patches, rowvar=False, dtype=np.float32))
        patch_kernel = (axes * STEPS / np.sqrt(np.abs(variances) + 1e-3))[:, ::-1][:, :width]
        weights = (
            class_kernel,
            -classes.mean(axis=0) @ class_kernel,
            patch_kernel,
            -patches.mean(axis=0) @ patch_kernel,
        )
        # Bundles store weights in float16, and the cache must match what is served.
        return cls(*(each.astype(np.float16).astype(np.float32) for each in weights))

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(**stored)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = vars(self)
        with atomic_write(path) as draft:
            np.savez(draft, **arrays)

    def __call__(self, tokens: Floats) -> NDArray[np.int8]:
        """Whiten one image's tokens, and round them to int8."""
        tokens = tokens.astype(np.float32)
        first = tokens[0, -len(self.class_bias) :] * np.diag(self.class_kernel) + self.class_bias
        patches = tokens[1:] @ self.patch_kernel + self.patch_bias
        return np.asarray(np.vstack([first, patches]).round().clip(-127, 127), np.int8)
