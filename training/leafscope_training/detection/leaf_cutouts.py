"""Cuts random leaves out of photos, and poses them for a composed scene."""

import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.detection import synthetic_leaves
from leafscope_training.detection.canvas import SIDE, Cutout
from leafscope_training.detection.sources import Sources, one_of


def any_leaf(rng: Generator, sources: Sources) -> Cutout:
    """Cut out a random leaf, avoiding one that fills its photo and would be only a rectangle."""
    if rng.random() < 0.05:
        return synthetic_leaves.drawn_leaf(rng)
    for _ in range(5):
        pixels, leaf = sources.lab_leaf(rng) if rng.random() < 0.85 else field_leaf(rng, sources)
        if leaf.mean() < 0.75:
            break
    return Cutout.of_leaf(pixels, leaf)


def field_leaf(rng: Generator, sources: Sources) -> tuple[Pixels, Mask]:
    source = one_of(rng, sources.outlined)
    pixels = source.pixels()
    numbers = source.numbers(pixels)
    largest = np.bincount(numbers.ravel())[1:].argmax() + 1
    return pixels, (numbers == largest).astype(np.uint8)


def posed(rng: Generator, leaf: Cutout, length: float) -> Cutout:
    height, width = np.array(leaf.leaves.shape) * min(length, 1.2 * SIDE) / max(leaf.leaves.shape)
    narrowing = rng.uniform(0.25, 0.7) if rng.random() < 0.15 else 1
    leaf = leaf.resized(width * narrowing, height)
    return synthetic_leaves.varied(rng, leaf).turned(rng.uniform(0, 360))
