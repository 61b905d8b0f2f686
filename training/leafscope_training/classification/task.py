"""The classifier's training task: its examples, its loss and its calibration."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import keras
import numpy as np
from keras import ops

from leafscope.classification.last_layer import LastLayer
from leafscope.classification.service import Classifier
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of
from leafscope.domain.leaves import Specimen
from leafscope.errors import SetupError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest, Pass
from leafscope_training.classification import examples, folds
from leafscope_training.classification.calibration import calibrated
from leafscope_training.classification.leaf_examples import LeafExamples, LeafValExamples
from leafscope_training.classification.left_out import scored_without
from leafscope_training.classification.outlines import Outlines
from leafscope_training.classification.scored import ScoredPhoto, novelty_of
from leafscope_training.classification.trained_networks import summarised
from leafscope_training.dataset.manifest import LabelledPhoto, digest, read_manifest, with_labels
from leafscope_training.engine.task import Task, TrainedPass
from leafscope_training.recipes.recipe import PassRecipe, Recipe


class ClassificationTask(Task):
    """Trains a classifier. Other crops' photos are never trained on, and only set thresholds."""

    def __init__(self, data: Path, recipe: Recipe) -> None:
        self._seed, self._outlines = recipe.seed, Outlines()
        photos = [photo for photo in read_manifest(data) if photo.split != "test"]
        self._photos = with_labels(photos, recipe.labels)
        self.labels = sorted({photo.label for photo in self._known("train")})
        if len(self.labels) < 2 or not self._known("val"):
            raise SetupError(f"{data} needs training photos of two labels or more, and val photos")
        if strays := {photo.label for photo in self._known("val")} - set(self.labels):
            raise SetupError(f"{min(strays)} has val photos but no training photos")
        self._folds = folds.assign_folds(self._known("train"), recipe.abstention.folds)

    @cached_property
    def data_digest(self) -> str:
        return digest((f"{p.label} {p.split} {p.setting}", p.path) for p in self._photos)

    def work_in(self, folder: Path) -> None:
        self._outlines = Outlines(folder / "outlines")

    def train_examples(self, recipe: PassRecipe) -> examples.PhotoExamples:
        if recipe.views == "photo":
            return examples.training_examples(self._known("train"), self.labels, recipe, self._seed)
        photos = examples.epoch_of(self._known("train"), recipe, self._seed)
        plain = [p for p in self._known("train") if recipe.plain_views and p.label != NO_LEAF]
        return LeafExamples(photos, plain, self.labels, recipe.size, self._outlines)

    def polish_examples(self, recipe: PassRecipe) -> examples.PhotoExamples:
        photos, share = self._known("train"), recipe.polish.plain_share if recipe.polish else 0
        return examples.training_examples(photos, self.labels, recipe, self._seed, share)

    def val_examples(self, recipe: PassRecipe) -> examples.PhotoExamples:
        photos = self._known("val")
        if recipe.views == "photo":
            return examples.PhotoExamples(photos, self.labels, recipe.size)
        return LeafValExamples(photos, self.labels, recipe.size, self._outlines)

    def loss_and_score(
        self, recipe: PassRecipe, targets: keras.KerasTensor, logits: keras.KerasTensor
    ) -> tuple[keras.KerasTensor, keras.KerasTensor]:
        """Cross-entropy, and whether the best label is right."""
        loss = keras.losses.categorical_crossentropy(
            ops.one_hot(targets, len(self.labels)),
            logits,
            from_logits=True,
            label_smoothing=recipe.label_smoothing,
        )
        if recipe.health_weight:
            loss += recipe.health_weight * self._health_loss(targets, logits)
        return loss, ops.cast(ops.argmax(logits, -1) == targets, "float32")

    def finish(self, draft: Bundle, recipe: Recipe, trained: list[TrainedPass]) -> Manifest:
        """Save each pass's prototypes and last layer, and calibrate the converted networks."""
        shown = [(each, self.train_examples(each.recipe).photos) for each in trained]
        passes, settings = [], {}
        for network, (each, photos) in zip(draft.manifest.passes, shown, strict=True):
            passes.append(_with_arrays(network, each, photos, self.labels, draft.folder))
            settings[network.name] = sorted({photo.setting for photo in photos})
        bundle = Bundle.seal(draft.folder, draft.manifest.model_copy(update={"passes": passes}))

        val = self._known("val") + [photo for photo in self._photos if photo.is_other_crop]
        cuts_leaves = any(each.views == "leaf" for each in passes)
        specimen_of = self._outlines.specimen_of if cuts_leaves else _whole_photo
        classifier = Classifier.load(bundle.folder)

        def see(photo: LabelledPhoto) -> ScoredPhoto:
            specimen = specimen_of(photo)
            pass_outputs = [each.predict(specimen) for each in classifier.passes]
            novelty = novelty_of(photo.label, self.labels)
            return ScoredPhoto(
                pass_outputs, photo.label, novelty, not cuts_leaves or bool(specimen.leaf)
            )

        scored = list(in_parallel(see, val))
        for fold in self._folds:
            scored += scored_without(fold, bundle.manifest, shown, val, specimen_of)
        return calibrated(bundle.manifest, scored, settings, recipe.abstention)

    def _health_loss(
        self, targets: keras.KerasTensor, logits: keras.KerasTensor
    ) -> keras.KerasTensor:
        """An auxiliary loss for telling diseased from healthy, by one linear rule for all crops.

        The rule is the diseases' mean logit less the healthy labels'. Through it, one crop's
        healthy leaves are evidence for another's.
        """
        conditions = np.array([condition_of(label) for label in self.labels])
        healthy = (conditions == HEALTHY).astype(np.float32)
        diseased = (conditions != NO_LEAF).astype(np.float32) - healthy
        contrast = diseased / max(diseased.sum(), 1) - healthy / max(healthy.sum(), 1)
        log_odds = 2 * ops.sum(logits * contrast, axis=-1)
        loss = ops.binary_crossentropy(ops.take(diseased, targets), log_odds, from_logits=True)
        return loss * ops.take(diseased + healthy, targets)

    def _known(self, split: str) -> list[LabelledPhoto]:
        return [p for p in self._photos if p.split == split and not p.is_other_crop]


def _whole_photo(photo: LabelledPhoto) -> Specimen:
    return Specimen(read(photo.path))


def _with_arrays(
    network: Pass,
    trained: TrainedPass,
    photos: Sequence[LabelledPhoto],
    labels: Sequence[str],
    folder: Path,
) -> Pass:
    """Write the pass's prototypes and, where it can be taught more, its last layer and sample."""
    every = np.arange(len(photos))
    prototypes, sample = summarised(trained, trained.network, photos, every, labels)
    prototypes.save(folder / network.prototypes_file)
    if (last := trained.network.last_layer) is None:
        return network
    LastLayer(*last.get_weights()).save(folder / network.last_layer_file)
    sample.save(folder / network.sample_file)
    return network.model_copy(update={"teachable": True})
