"""Augments a leaf itself: its colour, its shape, the shadows on it, and the part in view."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.domain.leaves import Leaf
from leafscope.imaging import resize
from leafscope.models.runtime import Floats
from leafscope_training.classification.leaf_traits import (
    grown,
    lesions_by_colour,
    median_colour,
    shrunk,
)
from leafscope_training.synthesis.effects import blend, lit, noise

_SKY = (215, 225, 235)


def varied(leaf: Leaf, greens: Sequence[Floats], rng: Generator) -> Leaf:
    """Apply each augmentation at random. `greens` holds the median colours of healthy leaves."""
    if rng.random() < 0.25:
        leaf = _close_up(leaf, rng)
    if rng.random() < 0.5 and greens:
        leaf = _recoloured(leaf, greens[int(rng.integers(len(greens)))], rng)
    for change, chance in ((_bent, 0.4), (_in_uneven_light, 0.4), (_coarsened, 0.2)):
        if rng.random() < chance:
            leaf = change(leaf, rng)
    return leaf


def without_black_rim(leaf: Leaf) -> Leaf:
    """Trim the dark rim from a leaf that its collection had already cut out on black.

    The rim would tell a network which collection the leaf is from.
    """
    black = np.asarray(cv2.inRange(leaf.pixels, np.zeros(3), np.full(3, 27.0)) // 255, np.uint8)
    if black.mean() < 0.02 or black[leaf.mask == 0].sum() < 0.5 * (leaf.mask == 0).sum():
        return leaf
    mask = leaf.mask & (1 - grown(shrunk(black, 2), 5))
    return Leaf(leaf.pixels, mask) if mask.sum() > 0.55 * leaf.mask.sum() else leaf


def _close_up(leaf: Leaf, rng: Generator) -> Leaf:
    """A part of the leaf that keeps a good share of its lesions."""
    lesions, shape = lesions_by_colour(leaf), np.array(leaf.mask.shape)
    for _ in range(4):
        height, width = (shape * rng.uniform(0.45, 0.8, 2)).astype(int)
        top, left = rng.integers(shape - (height, width) + 1)
        box = np.s_[top : top + height, left : left + width]
        has_lesions = lesions[box].sum() >= 0.35 * lesions.sum()
        if has_lesions and leaf.mask[box].sum() > 0.3 * leaf.mask.sum():
            return Leaf(leaf.pixels[box].copy(), leaf.mask[box].copy())
    return leaf


def _recoloured(leaf: Leaf, green: Floats, rng: Generator) -> Leaf:
    """Shift the white balance and exposure so that the leaf's colour nears another leaf's."""
    gains = np.clip((green + 12) / (median_colour(leaf) + 12), 0.45, 2.2) ** rng.uniform(0.4, 1)
    return Leaf(np.asarray(cv2.transform(leaf.pixels, np.diag(gains)), np.uint8), leaf.mask)


def _bent(leaf: Leaf, rng: Generator) -> Leaf:
    """A smooth elastic warp, as of a leaf that is not flat."""
    reach = np.float32(np.sqrt(leaf.mask.sum()) * rng.uniform(0.02, 0.07))
    rows, columns = (
        each + reach * noise(rng, leaf.mask.shape, 3, 3)
        for each in np.indices(leaf.mask.shape, np.float32)
    )
    mask = np.asarray(cv2.remap(leaf.mask, columns, rows, cv2.INTER_NEAREST), np.uint8)
    pixels = cv2.remap(leaf.pixels, columns, rows, cv2.INTER_CUBIC, None, cv2.BORDER_REFLECT)
    return Leaf(np.asarray(pixels, np.uint8), mask) if mask.sum() > leaf.mask.sum() / 2 else leaf


def _in_uneven_light(leaf: Leaf, rng: Generator) -> Leaf:
    """Cast soft or sharp shadows, and sometimes the sky's sheen."""
    shape = leaf.mask.shape
    shade = np.tanh(noise(rng, shape, *rng.integers(2, 6, 2)) * np.exp(rng.uniform(-0.5, 2.5)))
    pixels = lit(leaf.pixels, 1 + shade * rng.uniform(0.05, 0.35))
    if rng.random() < 0.4:
        sheen = np.clip(noise(rng, shape, *rng.integers(2, 7, 2)) - 0.3, 0, 1)
        pixels = blend(np.full_like(pixels, _SKY), pixels, sheen * rng.uniform(0.1, 0.5))
    return Leaf(pixels, leaf.mask)


def _coarsened(leaf: Leaf, rng: Generator) -> Leaf:
    """Lose fine texture, as a distant leaf does, and as a phone's noise reduction makes it."""
    size = leaf.mask.shape[::-1]
    small = resize(
        leaf.pixels, *np.maximum(8, np.multiply(size, rng.uniform(0.35, 0.9))).astype(int)
    )
    if rng.random() < 0.6:
        small = np.asarray(cv2.bilateralFilter(small, 5, rng.uniform(10, 35), 3), np.uint8)
    return Leaf(resize(small, *size), leaf.mask)
