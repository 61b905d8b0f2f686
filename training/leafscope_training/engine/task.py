"""The interface that each kind of model (classifier, segmenter and so on) gives the trainer."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import numpy as np
from keras import KerasTensor

from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope_training.engine.cache import Transform
from leafscope_training.engine.examples import Example, Examples, Indices
from leafscope_training.networks.network import Network
from leafscope_training.recipes.recipe import PassRecipe, Recipe


@dataclass(frozen=True)
class TrainedPass:
    """A trained network, with its recipe and the examples that it was trained on."""

    recipe: PassRecipe
    network: Network
    examples: Examples
    retrain: Callable[[Indices], Network]
    """Trains a fresh network on only the examples with these indices."""
    encode: Transform
    """Turns an image into its cached form: the frozen trunk's output, or else its pixels."""


class Task(Protocol):
    """One kind of model's labels, examples and loss, and its calibration after training."""

    labels: list[str]

    @property
    def data_digest(self) -> str: ...

    def work_in(self, folder: Path) -> None:
        """Give the task a folder for caching slow results. It is called first."""

    def train_examples(self, recipe: PassRecipe) -> Examples: ...

    def polish_examples(self, recipe: PassRecipe) -> Examples:
        """The examples for the recipe's final `polish` epochs; as many as `train_examples`."""
        return self.train_examples(recipe)

    def vary_cached(self, example: Example, rng: np.random.Generator) -> Example:
        """Augment a training example whose trunk output was cached, as by mirroring it."""
        return example

    def val_examples(self, recipe: PassRecipe) -> Examples: ...

    def loss_and_score(
        self, recipe: PassRecipe, targets: KerasTensor, logits: KerasTensor
    ) -> tuple[KerasTensor, KerasTensor]:
        """Return each example's loss, and its score, which a search maximises."""

    def review(self, trained: TrainedPass, epoch: int, out: Path) -> dict[str, float]:
        """Return extra figures to log after an epoch. It may also save sample images in `out`."""
        return {}

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        """Calibrate and check the converted model in `draft`, and return its final manifest."""
