"""Composes the finder's training scenes of dense foliage."""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import Pixels
from leafscope_training.detection import props, synthetic_leaves, textures
from leafscope_training.detection.canvas import SIDE, Canvas, Cutout
from leafscope_training.detection.leaf_cutouts import any_leaf
from leafscope_training.detection.sources import Sources, one_of
from leafscope_training.synthesis.effects import log_uniform


def canopy(rng: Generator, sources: Sources) -> Canvas:
    if sources.whole_plants and rng.random() < 0.5:
        canvas = Canvas.empty(one_of(rng, sources.whole_plants).pixels())
    else:
        canvas = Canvas.empty(_thicket(rng, sources))
    canvas.in_field = canvas.has_foliage = True
    return canvas


def leaf_in_clutter(rng: Generator, sources: Sources) -> Canvas:
    """A leaf pasted on foliage. It stands in for crops with no field outlines, mostly grasses."""
    if sources.whole_plants and rng.random() < 0.4:
        behind = textures.random_crop(
            rng, one_of(rng, sources.whole_plants).pixels(), SIDE, SIDE, 0.4
        )
    else:
        behind = _thicket(rng, sources)
    canvas = Canvas.empty(np.asarray(cv2.GaussianBlur(behind, (0, 0), log_uniform(rng, 0.3, 4))))
    canvas.in_field = canvas.has_foliage = True
    leaf = any_leaf(rng, sources)
    if rng.random() < 0.65:
        length, width = rng.uniform(1.1, 1.8) * SIDE, log_uniform(rng, 0.08, 0.5) * SIDE
        leaf = synthetic_leaves.blade(rng, synthetic_leaves.lengthwise(leaf), length, width)
    else:
        leaf = leaf.scaled_to(rng.uniform(0.4, 0.9) * SIDE)
    if rng.random() < 0.3:
        hand = props.hand(rng).scaled_to(SIDE * 1.2).turned(rng.uniform(0, 360))
        canvas.lay(hand, *rng.uniform(0.2, 0.8, 2) * SIDE)
    canvas.lay(leaf.turned(rng.uniform(0, 360)), *rng.normal(0.5, 0.07, 2) * SIDE)
    return canvas


def _thicket(rng: Generator, sources: Sources) -> Pixels:
    """Many small, overlapping parts of field photos, so that no leaf stands out."""
    photos = [sources.field_photo(rng) for _ in range(3)]
    canvas = Canvas.empty(textures.random_crop(rng, photos[0], SIDE, SIDE, 0.5))
    cells = int(rng.integers(4, 7))
    side = round(1.7 * SIDE / cells)
    fading = textures.as_pixels(1500 * np.outer(np.hanning(side), np.hanning(side)) - 150)
    for row, column in rng.permutation(list(np.ndindex(cells, cells))):
        patch = Cutout.of_object(
            textures.random_crop(rng, one_of(rng, photos), side, side, 0.6), fading
        )
        x, y = (column + 0.5) * SIDE / cells, (row + 0.5) * SIDE / cells
        canvas.lay(patch.turned(rng.uniform(0, 360)), x, y)
    return canvas.pixels
