"""The training task of the generator: its examples, its loss, and the check of its samples."""

from functools import cached_property
from pathlib import Path

import numpy as np
from keras import KerasTensor, ops
from PIL import Image

from leafscope.augmentation.dcgan import Generator, codes_for, pixels_from
from leafscope.errors import SetupError
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope.storage.outputs import atomic_write
from leafscope_training.classification.examples import PhotoExamples
from leafscope_training.dataset.manifest import (
    LabelledPhoto,
    commonest_settings,
    digest,
    read_manifest,
    with_labels,
)
from leafscope_training.engine.examples import Example
from leafscope_training.engine.task import Task, TrainedPass
from leafscope_training.generation.sample_scores import SampleScorer
from leafscope_training.recipes.recipe import PassRecipe, Recipe

_REVIEWED, _SHOWN, _JUDGED = 24, 8, 60
_LEAST_RECOGNISED, _LEAST_VARIETY = 0.65, 0.35


class _LabelledPhotos(PhotoExamples):
    def draw(self, index: int, rng: np.random.Generator) -> Example:
        pixels, label = super().draw(index, rng)
        return np.insert(pixels.astype(np.uint16), 3, label, axis=2), label


class GenerationTask(Task):
    """Trains a conditional DCGAN on real training photos.

    It never opens a val, test or synthetic photo, so its samples cannot leak them. Each label is
    learnt only in the setting (lab or field) that has most of its photos.
    """

    def __init__(self, data: Path, recipe: Recipe) -> None:
        real = [p for p in read_manifest(data) if p.is_source]
        settings = commonest_settings(real)
        alike = [photo for photo in real if photo.setting == settings[photo.label]]
        self._photos = with_labels(alike, recipe.labels)
        self.labels = sorted({photo.label for photo in self._photos})
        if len(self.labels) < 2:
            raise SetupError(f"{data} needs training photos of two labels or more")
        self._size = recipe.passes[0].size

    @cached_property
    def data_digest(self) -> str:
        return digest((photo.label, photo.path) for photo in self._photos)

    def train_examples(self, recipe: PassRecipe) -> PhotoExamples:
        """Give equally many photos of each label, so that rare labels are learnt too."""
        each = recipe.per_class or max(map(len, self._by_label))
        photos = [own[index % len(own)] for own in self._by_label for index in range(each)]
        return _LabelledPhotos(photos, self.labels, recipe.size)

    def val_examples(self, recipe: PassRecipe) -> PhotoExamples:
        return _LabelledPhotos([own[0] for own in self._by_label], self.labels, recipe.size)

    def loss_and_score(
        self, recipe: PassRecipe, targets: KerasTensor, logits: KerasTensor
    ) -> tuple[KerasTensor, KerasTensor]:
        """Add the discriminator's and the generator's losses, which the network outputs itself."""
        return ops.sum(logits, axis=1), -logits[:, 1]

    def review(self, trained: TrainedPass, epoch: int, out: Path) -> dict[str, float]:
        """Save a grid of samples, with a row for each label, and return their kernel distance."""
        count, generator = len(self.labels), trained.network.served
        rng, samples = np.random.default_rng(0), []
        for label in range(count):
            codes = codes_for(rng, label, count, generator.input_shape[1], _REVIEWED)
            samples.append(pixels_from(np.asarray(generator(codes), np.float32)))
        with atomic_write(out / "samples" / f"epoch-{epoch:04}.png") as draft:
            Image.fromarray(np.vstack([np.hstack(list(row[:_SHOWN])) for row in samples])).save(
                draft
            )
        return {"kid": self._scorer.kernel_distance([each for row in samples for each in row])}

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        """Offer only the labels whose samples are recognised as such, and are not all alike."""
        generator, rng = Generator.load(draft.folder), np.random.default_rng(1)
        labels, figures = [], dict[str, float]()
        for each in draft.manifest.labels:
            samples = [generator.sample(each.label, rng) for _ in range(_JUDGED)]
            recognised, variety = self._scorer.score(each.label, samples)
            figures |= {f"{each.label} recognised": recognised, f"{each.label} variety": variety}
            good = recognised >= _LEAST_RECOGNISED and variety >= _LEAST_VARIETY
            labels.append(each.model_copy(update={"answerable": good}))
        return draft.manifest.model_copy(update={"labels": labels, "figures": figures})

    @cached_property
    def _by_label(self) -> list[list[LabelledPhoto]]:
        return [[p for p in self._photos if p.label == label] for label in self.labels]

    @cached_property
    def _scorer(self) -> SampleScorer:
        return SampleScorer(dict(zip(self.labels, self._by_label, strict=True)), self._size)
