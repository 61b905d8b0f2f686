"""The leaf finder's training task: its examples, its loss and its thresholds."""

from functools import cached_property
from pathlib import Path

import keras
import numpy as np

from leafscope.leaves.network import OUTPUTS
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope_training.dataset.manifest import digest
from leafscope_training.detection.examples import FinderExamples, mirrored_and_tinted
from leafscope_training.detection.finishing import finished
from leafscope_training.detection.loss import loss_and_overlap
from leafscope_training.detection.sources import Sources
from leafscope_training.engine.examples import Example
from leafscope_training.engine.task import Task, TrainedPass
from leafscope_training.recipes.recipe import PassRecipe, Recipe

_SCENES_PER_CLASS = 1024
_VALIDATION_SHARE = 1 / 32


class DetectionTask(Task):
    """Trains a finder on `data/photos` and `data/leaves`, and on `data/severity` if it exists.

    The number of training scenes is the recipe's `per_class` for each of the four outputs.
    """

    def __init__(self, data: Path, recipe: Recipe) -> None:
        self._data = data
        self.labels = list(OUTPUTS)

    @cached_property
    def data_digest(self) -> str:
        files = (file for split in ("train", "val") for file in Sources(self._data, split).files())
        return digest(("", file) for file in files)

    def train_examples(self, recipe: PassRecipe) -> FinderExamples:
        count = (recipe.per_class or _SCENES_PER_CLASS) * len(OUTPUTS)
        return FinderExamples(self._data, "train", recipe.size, count)

    def val_examples(self, recipe: PassRecipe) -> FinderExamples:
        count = max(round(len(self.train_examples(recipe)) * _VALIDATION_SHARE), 1)
        return FinderExamples(self._data, "val", recipe.size, count)

    def vary_cached(self, example: Example, rng: np.random.Generator) -> Example:
        return mirrored_and_tinted(example, rng)

    def loss_and_score(
        self, recipe: PassRecipe, targets: keras.KerasTensor, logits: keras.KerasTensor
    ) -> tuple[keras.KerasTensor, keras.KerasTensor]:
        return loss_and_overlap(targets, logits)

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        return finished(draft, self._data)
