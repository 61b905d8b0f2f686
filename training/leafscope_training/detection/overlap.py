"""Scores a finder's outlines by their IoU with the true outlines of field photos."""

import numpy as np
from numpy.typing import NDArray

from leafscope.domain.leaves import Scene
from leafscope.execution.parallel import in_parallel
from leafscope.leaves.finder import Finder
from leafscope_training.dataset.outlined import OutlinedPhoto
from leafscope_training.detection.sources import Source


def field_figures(finder: Finder, photos: list[OutlinedPhoto]) -> dict[str, float]:
    """The mean IoU of all found with all outlined leaves, and the share of photos with any found.

    A photo in which nothing is found counts with an IoU of zero.
    """

    def score(photo: OutlinedPhoto) -> tuple[float, bool]:
        source = Source(photo.path, photo.mask)
        pixels = source.pixels()
        truth = source.numbers(pixels) > 0
        found = _covered(finder.find(pixels), truth.shape)
        return np.sum(found & truth) / np.sum(found | truth), bool(found.any())

    iou, outlined = np.mean(list(in_parallel(score, photos)), axis=0)
    return {"photos": len(photos), "mean_iou": float(iou), "outlined": float(outlined)}


def _covered(scene: Scene, shape: tuple[int, ...]) -> NDArray[np.bool_]:
    """Which pixels of a picture lie on any of its leaves."""
    mask = np.zeros(shape[:2], bool)
    for outline in scene.outlines:
        mask[outline.box.slices] |= outline.mask > 0
    return mask
