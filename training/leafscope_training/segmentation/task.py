"""The training task of the segmenter: its examples, its loss and its calibration."""

from functools import cached_property
from pathlib import Path

import keras
import numpy as np

from leafscope.domain.tissues import Tissue
from leafscope.errors import SetupError
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope_training.dataset.manifest import digest
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.engine.examples import Example
from leafscope_training.engine.task import Task, TrainedPass
from leafscope_training.networks.tissues import TILE_SIZE
from leafscope_training.recipes.recipe import PassRecipe, Recipe
from leafscope_training.segmentation.calibration import calibrated
from leafscope_training.segmentation.crops import varied_crop
from leafscope_training.segmentation.examples import TrainingTiles, ValidationTiles
from leafscope_training.segmentation.loss import loss
from leafscope_training.segmentation.sources import Kind, list_non_leaves, list_sources

_LEAST_VALIDATION_MASKS = 5


class SegmentationTask(Task):
    """Trains a segmenter on `data/severity`, and on `data/photos` and `data/leaves` if present."""

    def __init__(self, data: Path, recipe: Recipe) -> None:
        self._data, self._recipe = data, recipe.passes[0]
        self.labels = [tissue.name.lower() for tissue in Tissue]
        self._sources = {split: list_sources(data, split) for split in ("train", "val")}
        train, val = (
            sum(source.kind is Kind.MASKED for source in sources)
            for sources in self._sources.values()
        )
        if not train or val < _LEAST_VALIDATION_MASKS:
            raise SetupError(
                f"{data / 'severity' / 'manifest.csv'} has masks for {train} train and {val} val "
                f"photos. A segmenter needs some to train on, and {_LEAST_VALIDATION_MASKS} or "
                "more val masks to show that it works. With only a few leaves, use "
                "`leafscope teach lesions` instead"
            )
        each = self._recipe
        if len(recipe.passes) > 1:
            raise SetupError("a segmenter has one pass; remove the others from the recipe")
        if each.network == "tissue_unet" and not (each.cache_trunk and _tile(each) == TILE_SIZE):
            raise SetupError(
                f"tissue_unet needs `cache_trunk: true` and `serving_size: {TILE_SIZE}`"
            )

    @cached_property
    def data_digest(self) -> str:
        rated = (each for split in ("train", "val") for each in rated_photos(self._data, split))
        files = [path for each in rated for path in (each.path, each.mask) if path]
        return digest(("", path) for path in (*files, *sorted(self._data.glob("*/manifest.csv"))))

    def train_examples(self, recipe: PassRecipe) -> TrainingTiles:
        # The encoder must see whole tiles, so with one they are cropped only after the cache.
        crop = None if recipe.cache_trunk else recipe.size
        non_leaves = list_non_leaves(self._data, "train")
        return TrainingTiles(
            self._sources["train"], non_leaves, max(_tile(recipe), recipe.size), crop
        )

    def vary_cached(self, example: Example, rng: np.random.Generator) -> Example:
        return varied_crop(rng, example, self._recipe.size)

    def val_examples(self, recipe: PassRecipe) -> ValidationTiles:
        return ValidationTiles(
            self._sources["val"], TILE_SIZE if recipe.cache_trunk else recipe.size
        )

    def loss_and_score(
        self, recipe: PassRecipe, targets: keras.KerasTensor, logits: keras.KerasTensor
    ) -> tuple[keras.KerasTensor, keras.KerasTensor]:
        losses = loss(targets, logits)
        return losses, -losses

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        """Validate the converted model, and return its manifest with thresholds."""
        return calibrated(draft, [s for s in self._sources["val"] if s.kind is Kind.MASKED])


def _tile(recipe: PassRecipe) -> int:
    return recipe.serving_size or recipe.size
