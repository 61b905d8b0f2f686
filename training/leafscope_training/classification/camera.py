"""Photometric augmentations: random lighting, blur, noise and JPEG compression.

They stop a network from learning a photo's label from the camera that took it.
"""

import cv2
import numpy as np

from leafscope.imaging import Pixels, resize
from leafscope_training.synthesis.effects import (
    sharpened,
    with_jpeg_artefacts,
)

# Turns colours about the grey axis: the cross product with (1, 1, 1) / sqrt(3), as a matrix.
_HUE_TURN = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)


def relit(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Change the exposure, white balance, contrast, saturation and, a little, the hue."""
    saturation, contrast = np.exp(rng.normal(0, (0.22, 0.15)))
    gains = np.exp(rng.normal(-0.03, 0.18) + rng.normal(0, 0.055, 3))
    mix = saturation * (np.eye(3) + rng.normal(0, 0.07) * _HUE_TURN) + (1 - saturation) / 3
    colour = np.column_stack([contrast * gains[:, None] * mix, np.full(3, 100 * (1 - contrast))])
    return np.asarray(cv2.transform(pixels, colour), np.uint8)


def through_lens(pixels: Pixels, rng: np.random.Generator) -> Pixels:
    """Sharpen, blur, coarsen, add grain or compress, each some of the time."""
    kind, (height, width) = rng.random(), pixels.shape[:2]
    if kind < 0.45:
        soft = cv2.GaussianBlur(pixels, (0, 0), rng.uniform(0.6, 1.4))
        sharpness = rng.uniform(0.2, 2.6)  # Under 1 blurs, and over 1 sharpens as scanners do.
        pixels = sharpened(pixels, soft, sharpness)
    elif kind < 0.55:
        scale = rng.uniform(0.45, 0.8)
        coarse = resize(pixels, max(1, int(width * scale)), max(1, int(height * scale)))
        pixels = resize(coarse, width, height)
    if rng.random() < 0.3:
        grain = rng.integers(0, rng.integers(4, 16), (height, width, 1), np.uint8)
        pixels = np.asarray(cv2.add(pixels, np.repeat(grain, 3, axis=2)), np.uint8)
    if rng.random() < 0.35:
        pixels = with_jpeg_artefacts(pixels, int(rng.integers(45, 95)))
    return pixels
