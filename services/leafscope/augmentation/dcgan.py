"""Generates synthetic leaf photos of a given label with a trained DCGAN."""

from pathlib import Path
from typing import Self

import numpy as np

from leafscope.domain.labels import label_named
from leafscope.errors import InvalidInputError
from leafscope.imaging import Pixels
from leafscope.models.bundle import Bundle
from leafscope.models.loading import load
from leafscope.models.runtime import Floats, Runtime

# Training has 1. Less gives up some variety for cleaner samples: the truncation trick.
_NOISE_SPREAD = 0.55


class Generator:
    """A trained DCGAN generator. `labels` lists those that it draws well enough to offer."""

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.title, self._runtime = bundle.title, runtime
        self._network = bundle.manifest.passes[0]
        self._trained = [each.label for each in bundle.manifest.labels]
        self.labels = [each.label for each in bundle.manifest.labels if each.answerable]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Load a generator bundle, by default the shipped one."""
        return cls(*load("generation", folder))

    def label_among(self, name: str) -> str:
        """Match a typed name to one of `labels`, or raise an error that lists them."""
        for label in (name, label_named(name)):
            if label in self.labels:
                return label
        asked = f"does not draw {name[:80]!r}" if name else "needs a label"
        raise InvalidInputError(
            f"the generator {asked}; it draws {', '.join(self.labels) or 'none'}. For others, "
            "train one with `leafscope train recipes/generator.yaml --data DIR` (edit its "
            "`labels`) and give its bundle as --generator"
        )

    def sample(self, label: str, rng: np.random.Generator) -> Pixels:
        """Generate one photo of a label."""
        index, count = self._trained.index(label), len(self._trained)
        codes = codes_for(rng, index, count, self._network.input_size, 1)
        return pixels_from(self._runtime.run(self._network.name, codes)["images"][0])


def codes_for(rng: np.random.Generator, label: int, labels: int, size: int, count: int) -> Floats:
    """Draw `count` inputs for the generator: normal noise, followed by the label as one-hot."""
    one_hot = np.tile(np.eye(labels)[label], (count, 1))
    return np.hstack(
        [rng.normal(0, _NOISE_SPREAD, (count, size - labels)), one_hot], dtype=np.float32
    )


def pixels_from(images: Floats) -> Pixels:
    """Round a generator's float outputs to 8-bit pixels."""
    return np.asarray(images.round().clip(0, 255), np.uint8)
