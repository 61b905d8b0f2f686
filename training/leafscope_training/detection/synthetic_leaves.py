"""Synthesises kinds of leaf that the photos lack: dead, dark, holed or thin."""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import Mask, Pixels, resize
from leafscope_training.detection.canvas import Cutout
from leafscope_training.detection.sources import one_of
from leafscope_training.detection.textures import as_pixels, filled
from leafscope_training.synthesis.effects import blend, lit, log_uniform, noise, recoloured

_DEAD_COLOURS = (
    (125, 85, 45),
    (80, 55, 35),
    (35, 28, 24),
    (195, 165, 110),
    (215, 195, 150),
    (205, 180, 50),
    (150, 60, 40),
    (145, 135, 120),
)


def aged(rng: Generator, pixels: Pixels, leaf: Mask) -> Pixels:
    """Darken a photo's leaf, or recolour a part or all of it as dead tissue."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    relief = grey / (cv2.mean(grey, leaf)[0] + 1)
    opacity = cv2.blur(leaf.astype(np.float32), (3, 3))
    if rng.random() < 0.3:
        dark = lit(filled(rng.uniform(20, 60) * rng.uniform(0.85, 1.15, 3), *leaf.shape), relief)
        return blend(dark, pixels, opacity * rng.uniform(0.6, 1))
    colour = np.multiply(one_of(rng, _DEAD_COLOURS), rng.uniform(0.8, 1.15))
    dead = lit(filled(colour, *leaf.shape), relief**0.7 + 0.06 * noise(rng, leaf.shape, 30, 30))
    spread = noise(rng, leaf.shape, 3, 3) + 0.2 * noise(rng, leaf.shape, 14, 14)
    extent = np.clip((spread + rng.normal(0, 0.9)) * rng.uniform(2, 12), 0, 1)
    return blend(dead, pixels, opacity * extent)


def varied(rng: Generator, leaf: Cutout) -> Cutout:
    """Tint a leaf at random, and sometimes age it or make holes, which stay inside its mask."""
    pixels, opacity = leaf.pixels, leaf.opacity
    if rng.random() < 0.3:
        pixels = aged(rng, pixels, leaf.leaves)
    if rng.random() < 0.08:
        opacity = np.where(noise(rng, opacity.shape, 12, 12) > 1.6, np.uint8(0), opacity)
    gain = rng.uniform(0.7, 1.25) * rng.uniform(0.92, 1.08, 3)
    return Cutout(recoloured(pixels, gain), opacity, leaf.leaves)


def lengthwise(leaf: Cutout) -> Cutout:
    """Rotate a leaf so that its long axis is horizontal."""
    moments = cv2.moments(leaf.leaves, binaryImage=True)
    angle = np.arctan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2
    return leaf.turned(np.degrees(angle))


def blade(rng: Generator, leaf: Cutout, length: float, width: float) -> Cutout:
    """Draw a bent grass blade, pointed or cut at each end, with a horizontal leaf's texture."""
    columns, rows = max(round(length), 8), max(round(width), 3)
    middle = filled(cv2.mean(leaf.pixels, leaf.leaves)[:3], *leaf.leaves.shape)
    core = cv2.erode(leaf.leaves, np.ones((3, 3), np.uint8)).astype(np.float64)
    inside = blend(leaf.pixels, middle, np.asarray(cv2.blur(core, (5, 5))))
    margin = len(inside) // 5
    texture = resize(
        inside[margin : len(inside) - margin], columns // int(rng.integers(1, 4)), rows
    )
    veins = noise(rng, texture.shape, int(rng.integers(3, 30)), 2) * rng.uniform(0, 0.1)
    texture = lit(texture, 1 + veins)

    along = np.linspace(0, 1, columns, dtype=np.float32)
    girth = np.ones_like(along)
    if rng.random() < 0.75:
        girth *= np.clip((1.01 - along) / rng.uniform(0.1, 0.6), 0, 1) ** 0.7
    if rng.random() < 0.5:
        girth *= np.clip(rng.uniform(0.1, 0.7) + along * 4, 0, 1)
    bend = length * (rng.normal(0, 0.1) * (along - 0.5) ** 2 + rng.normal(0, 0.06) * along**4)
    down = np.arange(bend.min() - rows, bend.max() + rows, dtype=np.float32)[:, None]
    across = (down - bend).astype(np.float32)
    opacity = as_pixels(255 * (girth * rows / 2 - np.abs(across) + 0.5))
    x = np.tile(along * columns, (len(down), 1))
    y = across / np.maximum(girth, 0.2) + rows / 2
    pixels: Pixels = np.asarray(
        cv2.remap(texture, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REFLECT)
    )
    if rng.random() < 0.4:
        tip = lit(
            filled(one_of(rng, _DEAD_COLOURS), *x.shape), 1 + 0.1 * noise(rng, x.shape, 20, 20)
        )
        pixels = blend(tip, pixels, np.clip((x / columns - rng.uniform(0.3, 0.9)) * 10, 0, 1))
    leaves = (opacity > 100).astype(np.uint8)
    return Cutout(aged(rng, pixels, leaves) if rng.random() < 0.35 else pixels, opacity, leaves)


def drawn_leaf(rng: Generator) -> Cutout:
    """Draw a green oval with round spots, as people do to try a tool out."""
    height, width = int(200 / log_uniform(rng, 1.2, 2.6)), 200
    mask = np.zeros((height, width), np.uint8)
    cv2.ellipse(mask, ((width / 2, height / 2), (width - 2, height - 2), 0), (1,), cv2.FILLED)
    pixels = filled(rng.normal((65, 128, 52), 13), height, width)
    for _ in range(rng.integers(-4, 12)):
        centre = (rng.uniform(0.2, 0.8, 2) * (width, height)).astype(int).tolist()
        cv2.circle(pixels, centre, int(rng.integers(3, 18)), one_of(rng, _DEAD_COLOURS), cv2.FILLED)
    grain = noise(rng, mask.shape, 50, 70) * rng.uniform(0, 0.05)
    return Cutout.of_leaf(lit(pixels, 1 + grain), mask)
