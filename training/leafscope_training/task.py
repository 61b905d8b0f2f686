"""What the training run needs to know about a kind of model."""

from typing import Protocol

import keras

from leafscope_training.examples import Examples
from leafscope_training.recipe import PassRecipe


class Task(Protocol):
    """Labels, examples and a loss."""

    @property
    def labels(self) -> list[str]: ...

    @property
    def data_digest(self) -> str: ...

    def train_examples(self, recipe: PassRecipe) -> Examples: ...

    def val_examples(self, recipe: PassRecipe) -> Examples: ...

    def loss(
        self, recipe: PassRecipe, targets: keras.KerasTensor, logits: keras.KerasTensor
    ) -> keras.KerasTensor:
        """One loss for each example."""
