"""Makes the finder's training examples: augmented scenes, with a target for each output."""

from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import Mask, Pixels, resize
from leafscope.leaves.network import OUTPUTS
from leafscope_training.detection.canvas import Canvas
from leafscope_training.detection.scenes import scene
from leafscope_training.detection.sources import Sources
from leafscope_training.engine.examples import Example
from leafscope_training.networks.encoder import GRID
from leafscope_training.networks.finder import OUTPUT_STRIDE
from leafscope_training.synthesis.effects import (
    lit,
    log_uniform,
    noise,
    randomly_turned,
    recoloured,
    with_jpeg_artefacts,
)

CERTAIN, UNKNOWN = 250, 255
"""A target runs from 0 for no to `CERTAIN` for yes, or else is `UNKNOWN`."""
_BORDER = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))


class FinderExamples:
    """A dataset of `count` random scenes, made from the photos of one split."""

    varies = False

    def __init__(self, data: Path, split: str, size: int, count: int) -> None:
        self._sources, self._size, self._count = Sources(data, split), size, count

    def __len__(self) -> int:
        return self._count

    def draw(self, index: int, rng: Generator) -> Example:
        canvas = scene(rng, self._sources, index)
        pixels = resize(_photographed(rng, canvas.pixels), self._size, self._size)
        # The encoder's output for a turned picture is not quite its output, turned.
        turns = int(rng.integers(4)) * (rng.random() < 0.6)
        return np.rot90(pixels, turns).copy(), np.rot90(targets(canvas, self._size), turns).copy()


def targets(canvas: Canvas, size: int) -> Mask:
    """Make a target for each of `OUTPUTS`, for the canvas squeezed to `size` pixels a side."""
    side = size // OUTPUT_STRIDE
    planes = np.full((side, side, len(OUTPUTS)), UNKNOWN, np.uint8)
    has_foliage = canvas.has_foliage
    if canvas.leaves is not None:
        has_foliage |= bool(canvas.leaves.any())
        numbers = cv2.resize(canvas.leaves, (size, size), interpolation=cv2.INTER_NEAREST_EXACT)
        highest = cv2.dilate(numbers, _BORDER)
        # In a field, whatever lies around a leaf may be another leaf.
        background = np.uint8(0 if canvas.in_field else 255)
        lowest = cv2.erode(np.where(numbers, numbers, background), _BORDER)
        for name, plane in (("leaf", canvas.leaves > 0), ("border", highest > lowest)):
            planes[..., OUTPUTS.index(name)] = resize(plane * np.uint8(CERTAIN), side, side)
    if canvas.in_field is not None:
        planes[..., OUTPUTS.index("field")] = CERTAIN * canvas.in_field
    planes[..., OUTPUTS.index("foliage")] = CERTAIN * has_foliage
    return planes


def mirrored_and_tinted(example: Example, rng: Generator) -> Example:
    """Vary an example whose encoder tokens are cached, by moving them with their patches."""
    (pixels, tokens), target = example
    order = np.arange(GRID * GRID).reshape(GRID, GRID)
    pixels, order, target = randomly_turned(rng, pixels, order, target)
    mixing = np.eye(3) * rng.uniform(0.8, 1.2) + rng.normal(0, 0.035, (3, 3))
    tinted = cv2.transform(pixels, mixing)
    return (tinted, tokens[np.append(0, order.ravel() + 1)]), target


def _photographed(rng: Generator, pixels: Pixels) -> Pixels:
    """Add uneven light, a cast shadow, a tint, blur and JPEG artefacts, each at random."""
    if rng.random() < 0.5:
        light = 1 + noise(rng, pixels.shape, 3, 3) * rng.uniform(0, 0.12)
        if rng.random() < 0.25:
            shade = np.clip(noise(rng, pixels.shape, 3, 3) * rng.uniform(2, 25) - 2, 0, 1)
            light *= 1 - shade * rng.uniform(0.15, 0.55)
        gains = rng.uniform(0.75, 1.15) * rng.uniform(0.9, 1.1, 3)
        pixels = recoloured(lit(pixels, light), gains)
    if rng.random() < 0.35:
        pixels = np.asarray(cv2.GaussianBlur(pixels, (0, 0), log_uniform(rng, 0.4, 1.6)))
    if rng.random() < 0.5:
        pixels = with_jpeg_artefacts(pixels, int(rng.integers(35, 96)))
    return pixels
