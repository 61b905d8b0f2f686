"""Turns labelled photos into a classifier's training examples, plain or augmented."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from leafscope.domain.labels import NO_LEAF
from leafscope.imaging import read, resize
from leafscope_training.classification.non_leaves import non_leaf
from leafscope_training.classification.views import random_view, turned_view
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.engine.examples import Example
from leafscope_training.recipes.recipe import PassRecipe

_SCENERY = 300
_DRAWN_SHARE = 0.015


class PhotoExamples:
    """A dataset of photos that are only resized, each with the index of its label."""

    varies = False

    def __init__(self, photos: Sequence[LabelledPhoto], labels: Sequence[str], size: int) -> None:
        self.photos, self._labels, self._size = photos, labels, size

    def __len__(self) -> int:
        return len(self.photos)

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        photo = self.photos[index]
        return self._example(read(photo.path), photo.label)

    def _example(self, pixels: np.ndarray, label: str) -> Example:
        return resize(pixels, self._size, self._size), np.array(self._labels.index(label), np.int32)


class AugmentedExamples(PhotoExamples):
    """A dataset of randomly augmented photos, plus drawn non-leaves if `no_leaf` is a label.

    The photos in `plain` are only turned and mirrored, as is `plain_share` of the other leaves.
    """

    varies = True

    def __init__(
        self,
        photos: Sequence[LabelledPhoto],
        plain: Sequence[LabelledPhoto],
        labels: Sequence[str],
        size: int,
        plain_share: float = 0,
    ) -> None:
        super().__init__([*photos, *plain], labels, size)
        self._first_plain, self._plain_share = len(photos), plain_share
        non_leaves = [photo for photo in photos if photo.label == NO_LEAF]
        self._scenery = [read(photo.path) for photo in non_leaves[:_SCENERY]]
        self._drawn = round(len(photos) * _DRAWN_SHARE) if non_leaves else 0

    def __len__(self) -> int:
        return len(self.photos) + self._drawn

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        if index >= len(self.photos):
            return self._example(non_leaf(rng), NO_LEAF)
        photo = self.photos[index]
        # Field photos are few and repeated, so plain views of them would be learnt by heart.
        chance = 0 if photo.setting == "field" or photo.label == NO_LEAF else self._plain_share
        if index >= self._first_plain or (chance and rng.random() < chance):
            return self._example(turned_view(photo, rng), photo.label)
        return self._example(random_view(photo, self._size, rng, self._scenery), photo.label)


def training_examples(
    photos: Sequence[LabelledPhoto],
    labels: Sequence[str],
    recipe: PassRecipe,
    seed: int,
    plain_share: float = 0,
) -> PhotoExamples:
    """Build the dataset for one epoch of whole photos, augmented if the recipe says so."""
    chosen = epoch_of(photos, recipe, seed)
    if not recipe.augment:
        return PhotoExamples(chosen, labels, recipe.size)
    plain = [photo for photo in dict.fromkeys(chosen) if photo.label != NO_LEAF]
    return AugmentedExamples(
        chosen, plain if recipe.plain_views else [], labels, recipe.size, plain_share
    )


def epoch_of(photos: Sequence[LabelledPhoto], recipe: PassRecipe, seed: int) -> list[LabelledPhoto]:
    """Choose an epoch's photos: at most `per_class` of each label in each setting.

    Field photos are repeated first, `field_repeats` times.
    """
    strata = defaultdict(list)
    for index in np.random.default_rng(seed).permutation(len(photos)):
        strata[photos[index].label, photos[index].setting].append(photos[index])
    chosen = []
    for (label, setting), members in strata.items():
        # Non-leaves are far more varied than any one disease, so they get a larger allowance.
        most = recipe.per_class and recipe.per_class * (3 if label == NO_LEAF else 1)
        chosen += (members * (recipe.field_repeats if setting == "field" else 1))[:most]
    return chosen
