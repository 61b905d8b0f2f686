"""Finds the main leaf in each labelled photo, for training and calibration."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

from leafscope.domain.leaves import Leaf, Outline, Scene, Specimen
from leafscope.imaging import Pixels, read
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Mask
from leafscope.leaves.cutting import SearchedPhoto
from leafscope.leaves.finder import Finder
from leafscope.storage.outputs import atomic_write
from leafscope_training.classification.views import given_mask
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.synthesis.scenes import leaf_mask_by_colour

_LEAST_PIXELS = 400


class Outlines:
    """Outlines each photo's largest leaf, and caches the finder's masks in `folder`, if given."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder

    def leaf_in(self, photo: LabelledPhoto) -> Leaf | None:
        """Return the photo with its leaf's mask, or None if the leaf is missing or tiny.

        The dataset's own mask, or for a lab photo the colour rule, is tried before the slower
        finder.
        """
        pixels = read(photo.path)
        mask = given_mask(photo, pixels)
        if mask is None and photo.setting == "lab":
            mask = leaf_mask_by_colour(pixels)
        if mask is None:
            mask, _ = self._found(pixels)
        return Leaf(pixels, mask) if mask.sum() >= _LEAST_PIXELS else None

    def specimen_of(self, photo: LabelledPhoto) -> Specimen:
        """The photo's largest leaf, as the classifier is shown it when it is served."""

        def find(pixels: Pixels) -> Scene:
            mask, cluttered = self._found(pixels)
            return Scene((Outline.of(mask),) if mask.any() else (), cluttered)

        searched = SearchedPhoto.search(Photo.of(read(photo.path)), find)
        return searched.specimen(*map(searched.cut, searched.numbers))

    def _found(self, pixels: Pixels) -> tuple[Mask, bool]:
        if self._folder is None:
            return _largest_leaf(pixels)
        path = self._folder / f"{hashlib.sha256(pixels.tobytes()).hexdigest()[:24]}.npz"
        if not path.exists():
            mask, cluttered = _largest_leaf(pixels)
            with atomic_write(path) as draft:
                np.savez_compressed(draft, mask=mask, cluttered=cluttered)
        with np.load(path) as stored:
            return stored["mask"], bool(stored["cluttered"])


_finder = cache(Finder.load)


def _largest_leaf(pixels: Pixels) -> tuple[Mask, bool]:
    """Find the largest leaf's mask, empty if there is none, and whether the photo is cluttered."""
    scene, mask = _finder().find(pixels), np.zeros(pixels.shape[:2], np.uint8)
    if scene.outlines:
        largest = max(scene.outlines, key=lambda outline: np.count_nonzero(outline.mask))
        mask[largest.box.slices] = largest.mask
    return mask, scene.cluttered
