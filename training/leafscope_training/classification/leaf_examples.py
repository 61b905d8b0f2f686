"""Builds the training and validation examples for a pass that classifies cut-out leaves."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.random import Generator

from leafscope.classification.views import leaf_view
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.domain.leaves import Leaf
from leafscope.imaging import read
from leafscope.models.runtime import Floats
from leafscope_training.classification import lesion_edits
from leafscope_training.classification.cut_outs import any_part_of, random_cut_out
from leafscope_training.classification.examples import AugmentedExamples, PhotoExamples
from leafscope_training.classification.leaf_traits import median_colour
from leafscope_training.classification.leaf_variations import varied, without_black_rim
from leafscope_training.classification.non_leaves import non_leaf
from leafscope_training.classification.outlines import Outlines
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.engine.examples import Example

_FRAME_SHARE, _LAB_FRAME_SHARE = 0.7, 0.15
"""How many photos are also shown whole. A lab photo is served so only when the finder is down."""
_PLAIN_SHARE = 0.15
_ONLY_MIRRORED = 0.5
_HEALED, _GRAFTED, _PARTLY_HEALED = 0.15, 0.21, 0.13
_GREENS_OF_A_CROP = 20


class LeafExamples(AugmentedExamples):
    """A dataset of augmented whole photos, followed by augmented cut-out leaves.

    A spotted leaf whose lesions the augmentation paints out gets its crop's healthy label. The
    leaves in `plain` come last, and at most their lighting, sharpness and framing change: a network
    that sees only strong augmentation is unsure of a clean photo.
    """

    def __init__(
        self,
        photos: Sequence[LabelledPhoto],
        plain: Sequence[LabelledPhoto],
        labels: Sequence[str],
        size: int,
        outlines: Outlines,
    ) -> None:
        rng = np.random.default_rng(0)
        shuffled = [photos[index] for index in rng.permutation(len(photos))]
        shares = {"lab": _LAB_FRAME_SHARE}
        frames = [p for p in shuffled if rng.random() < shares.get(p.setting, _FRAME_SHARE)]
        super().__init__([*frames, *photos], plain, labels, size)
        self._first_cut_out, self._outlines = len(frames), outlines
        self._healthy = defaultdict(list)
        for photo in dict.fromkeys(shuffled):
            if condition_of(photo.label) == HEALTHY:
                self._healthy[crop_of(photo.label)].append(photo)

    def draw(self, index: int, rng: Generator) -> Example:
        if index < self._first_cut_out or (index >= len(self.photos) and index % 2):
            return super().draw(index, rng)
        if index >= len(self.photos):
            return self._cut_out(any_part_of(non_leaf(rng), rng), NO_LEAF, rng)
        photo = self.photos[index]
        if photo.label == NO_LEAF:
            return self._cut_out(any_part_of(read(photo.path), rng), NO_LEAF, rng)
        if (leaf := self._outlines.leaf_in(photo)) is None:
            return super().draw(index, rng)
        if index >= self._first_plain:
            view = self._mirrored if rng.random() < _ONLY_MIRRORED else self._cut_out
            return view(without_black_rim(leaf), photo.label, rng)
        leaf, label = self._with_edited_lesions(without_black_rim(leaf), photo.label, rng)
        if rng.random() < _PLAIN_SHARE:
            return self._mirrored(leaf, label, rng)
        return self._cut_out(varied(leaf, self._greens, rng), label, rng)

    @cached_property
    def _greens(self) -> list[Floats]:
        photos = [photo for each in self._healthy.values() for photo in each[:_GREENS_OF_A_CROP]]
        return [median_colour(leaf) for leaf in map(self._outlines.leaf_in, photos) if leaf]

    def _with_edited_lesions(self, leaf: Leaf, label: str, rng: Generator) -> tuple[Leaf, str]:
        """Sometimes heal a spotted leaf, wholly or partly, or graft its spots on a healthy one."""
        hosts = self._healthy.get(crop_of(label))
        if not hosts or not lesion_edits.causes_spots(label):
            return leaf, label
        edit = np.searchsorted(np.cumsum([_HEALED, _GRAFTED, _PARTLY_HEALED]), rng.random())
        if edit == 0 and (healed := lesion_edits.healed(leaf, rng)):
            return healed, hosts[0].label
        if edit == 1 and (host := self._outlines.leaf_in(hosts[rng.integers(len(hosts))])):
            return lesion_edits.grafted(leaf, host, rng) or leaf, label
        if edit == 2:
            return lesion_edits.partly_healed(leaf, rng) or leaf, label
        return leaf, label

    def _mirrored(self, leaf: Leaf, label: str, rng: Generator) -> Example:
        view = leaf_view(leaf, self._size)[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])]
        return self._example(view.copy(), label)

    def _cut_out(self, leaf: Leaf, label: str, rng: Generator) -> Example:
        return self._example(random_cut_out(leaf, crop_of(label), self._size, rng), label)


class LeafValExamples(PhotoExamples):
    """A dataset of unaugmented cut-out leaves. A photo with no single leaf is used whole."""

    def __init__(
        self, photos: Sequence[LabelledPhoto], labels: Sequence[str], size: int, outlines: Outlines
    ) -> None:
        super().__init__(photos, labels, size)
        self._outlines = outlines

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        photo = self.photos[index]
        if photo.label != NO_LEAF and (leaf := self._outlines.leaf_in(photo)):
            return self._example(leaf_view(leaf, self._size), photo.label)
        return super().draw(index, rng)
