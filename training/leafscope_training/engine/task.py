"""What a training run needs to know about a kind of model."""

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
    """A network, and the examples as it was trained on them."""

    recipe: PassRecipe
    network: Network
    examples: Examples
    retrain: Callable[[Indices], Network]
    """Trains a fresh network on only the examples with these indices."""
    encode: Transform
    """Turns an image into what the cache holds of it."""


class Task(Protocol):
    """Labels, examples, a loss, and the checks that complete a bundle."""

    labels: list[str]

    @property
    def data_digest(self) -> str: ...

    def work_in(self, folder: Path) -> None:
        """Called first, with a folder in which the task may keep what is slow to work out."""

    def train_examples(self, recipe: PassRecipe) -> Examples: ...

    def polish_examples(self, recipe: PassRecipe) -> Examples:
        """As many as `train_examples`."""
        return self.train_examples(recipe)

    def vary_cached(self, example: Example, rng: np.random.Generator) -> Example:
        """Augment a training example whose trunk output was cached, as by mirroring it."""
        return example

    def val_examples(self, recipe: PassRecipe) -> Examples: ...

    def loss_and_score(
        self, recipe: PassRecipe, targets: KerasTensor, logits: KerasTensor
    ) -> tuple[KerasTensor, KerasTensor]:
        """Each example's loss, and its score: what a search raises."""

    def review(self, trained: TrainedPass, epoch: int, out: Path) -> dict[str, float]:
        """Further figures after an epoch. Pictures of the progress may go into `out`."""
        return {}

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        """The manifest, with what was measured on the files that will be served."""
