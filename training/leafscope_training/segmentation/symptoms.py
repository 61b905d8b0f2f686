"""Paints synthetic lesions on healthy leaves, which gives exact labels for every crop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.segmentation.colour_rules import lesion_kinds
from leafscope_training.segmentation.labels import COVERED, DEAD, HEALTHY_TISSUE, YELLOW
from leafscope_training.synthesis.effects import (
    blend,
    lit,
    log_uniform,
    smooth_noise,
)

_YELLOW, _STRAW, _TAN = (205, 190, 60), (210, 190, 125), (175, 135, 85)
_ORANGE, _RUST, _BROWN = (210, 135, 35), (155, 85, 40), (105, 70, 40)
_PURPLE, _BLACK, _GREY, _POWDER = (100, 45, 50), (45, 35, 28), (160, 150, 135), (215, 220, 215)
_CHLOROSIS, _BLEACHED, _SOOT = (180, 178, 70), (222, 212, 180), (72, 70, 48)
_KHAKI = (165, 150, 90)

# The colours of a lesion from its margin to its centre.
_SYMPTOMS = np.array(
    [
        (_YELLOW, _TAN, _BROWN),
        (_YELLOW, _BROWN, _GREY),
        (_YELLOW, _BROWN, _BLACK),
        (_YELLOW, _ORANGE, _RUST),
        (_YELLOW, _YELLOW, _TAN),
        (_YELLOW, _STRAW, _TAN),
        (_ORANGE, _RUST, _RUST),
        (_RUST, _BROWN, _BROWN),
        (_TAN, _STRAW, _STRAW),
        (_TAN, _BROWN, _BLACK),
        (_KHAKI, _TAN, _BROWN),
        (_KHAKI, _STRAW, _BLEACHED),
        (_BROWN, _TAN, _STRAW),
        (_BROWN, _BROWN, _BROWN),
        (_BROWN, _GREY, _GREY),
        (_BROWN, _BLACK, _BLACK),
        (_BLACK, _BLACK, _BLACK),
        (_SOOT, _SOOT, _BROWN),
        (_SOOT, _GREY, _BROWN),
        (_CHLOROSIS, _CHLOROSIS, _YELLOW),
        (_CHLOROSIS, _YELLOW, _ORANGE),
        (_CHLOROSIS, _YELLOW, _BROWN),
        (_CHLOROSIS, _KHAKI, _TAN),
        (_PURPLE, _PURPLE, _TAN),
        (_PURPLE, _BLEACHED, _BLEACHED),
    ],
    np.float32,
)
# Young pustules and flecks are small and pale, and so the easiest to miss.
_FLECKS = np.array(
    [(_CHLOROSIS, _YELLOW, _YELLOW), (_CHLOROSIS, _STRAW, _STRAW), (_KHAKI, _YELLOW, _ORANGE)],
    np.float32,
)
_LEVELS = np.arange(256)
_MARGIN_LEVEL = 64
_MILDEW_CHANCE = 0.14
_PUSTULE_CHANCE = 0.28


def add_lesions(rng: np.random.Generator, pixels: Pixels, labels: Mask) -> tuple[Pixels, Mask]:
    """Paint one symptom, from pustules to blight or mildew, over the pixels labelled healthy."""
    healthy = (labels == HEALTHY_TISSUE).astype(np.uint8)
    if not healthy.any():
        return pixels, labels
    is_mildew = rng.random() < _MILDEW_CHANCE
    symptoms = _SYMPTOMS
    if not is_mildew and rng.random() < _PUSTULE_CHANCE:
        depth = _pustules(rng, len(labels))
        symptoms = _FLECKS if rng.random() < 0.35 else _SYMPTOMS
    else:
        depth = _patches(rng, healthy, finest=8 if is_mildew else 2.5)
    softness = rng.uniform(25, 60) if is_mildew else rng.uniform(4, 55)
    opacity = np.clip((_LEVELS - _MARGIN_LEVEL) / (2 * softness) + 0.5, 0, 1)
    opacity *= rng.uniform(0.3, 0.9) if is_mildew else rng.uniform(0.7, 1)
    alpha = opacity.astype(np.float32)[depth] * healthy
    if is_mildew:
        grains = 1 + rng.uniform(0.1, 0.35) * smooth_noise(rng, len(labels), rng.uniform(1, 3))
        alpha = np.clip(alpha * grains, 0, 1)

    # The leaf's veins and light show through a lesion.
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + 20
    mean_grey = cv2.mean(grey, healthy)[0]
    light = (grey / mean_grey) ** rng.uniform(0.4, 1) * (mean_grey / 140) ** 0.5
    light *= 1 + rng.uniform(0.01, 0.12) * smooth_noise(rng, len(labels), rng.uniform(1.5, 5))
    ramp = _colour_ramp(rng, _powder(rng) if is_mildew else _varied(rng, symptoms))
    colours = np.asarray(cv2.LUT(cv2.merge([depth] * 3), ramp), np.uint8)

    painted = blend(lit(colours, light), pixels, alpha)
    kinds = COVERED if is_mildew else lesion_kinds(colours) & (DEAD | YELLOW)
    return painted, np.where((depth >= _MARGIN_LEVEL) & (healthy > 0), kinds, labels)


def _patches(rng: np.random.Generator, leaf: Mask, finest: float) -> Mask:
    """How deep in a lesion each pixel lies: `_MARGIN_LEVEL` at the margin, 255 at the centre."""
    size = len(leaf)
    grain = log_uniform(rng, finest, 70)
    stretch = rng.uniform(1.5, 5) if rng.random() < 0.35 else 1
    field = smooth_noise(rng, size, grain, stretch)
    field += rng.uniform(0.1, 0.4) * smooth_noise(rng, size, max(grain / 3.5, 1.5), stretch)
    field += rng.uniform(0, 1) * smooth_noise(rng, size, 90)
    if rng.random() < 0.25:  # Blights often start at the leaf's edge.
        field += 3 * leaf * (1 - cv2.blur(leaf.astype(np.float32), (31, 31)))
    share = 0.01 + 0.93 * rng.random() ** 2.4
    margin = np.quantile(field[leaf > 0][::7], 1 - share)
    return _levels((field - margin) * rng.uniform(70, 260))


def _pustules(rng: np.random.Generator, size: int) -> Mask:
    """As `_patches`, for round or oval spots of about one size, which come in clusters."""
    radius, stretch = log_uniform(rng, 1.2, 13), rng.choice((1, 1, 1.5, 3))
    density = np.exp(rng.uniform(0, 1.5) * smooth_noise(rng, size, 50))
    share = log_uniform(rng, 0.01, 0.3)
    chance = share / (np.pi * radius**2 * stretch) * density / density.mean()
    gaps = (rng.random((size, size)) > chance)[:, : int(size / stretch)].astype(np.uint8)
    gaps[0, 0] = 0  # Without any spot, there would be no distance to one.
    distance = cv2.resize(cv2.distanceTransform(gaps, cv2.DIST_L2, 5), (size, size))
    radii = radius * np.exp(rng.uniform(0, 0.3) * smooth_noise(rng, size, 2 * radius))
    return _levels((1 - distance / radii) * rng.uniform(170, 400))


def _levels(above_margin: NDArray[np.floating]) -> Mask:
    return np.asarray(np.clip(above_margin + _MARGIN_LEVEL, 0, 255), np.uint8)


def _powder(rng: np.random.Generator) -> NDArray[np.floating]:
    return np.asarray(np.tile(_POWDER, (3, 1)) * rng.uniform(0.85, 1.15) + rng.normal(0, 5, 3))


def _varied(rng: np.random.Generator, symptoms: NDArray[np.float32]) -> NDArray[np.floating]:
    colours = symptoms[rng.integers(len(symptoms))] * rng.uniform(0.8, 1.2, (3, 1))
    return np.asarray(colours + rng.normal(0, 5, (3, 3)))


def _colour_ramp(rng: np.random.Generator, colours: NDArray[np.floating]) -> Pixels:
    stops = (_MARGIN_LEVEL + 10, rng.uniform(100, 190), 255)
    ramp = np.stack([np.interp(_LEVELS, stops, channel) for channel in colours.T], axis=-1)
    return np.asarray(np.clip(ramp, 0, 255), np.uint8)[np.newaxis]
