"""The segmenter's photometric augmentations: shadows, highlights, colour casts, blur and noise."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.synthesis.effects import (
    lit,
    noise,
    recoloured,
    sharpened,
    smooth_noise,
    with_grain,
)


def drop_shadow(rng: np.random.Generator, scene: Pixels, leaf: Mask) -> Pixels:
    """Add the leaf's own shadow to a background."""
    shift = np.hstack([np.eye(2), rng.normal(0, 7, (2, 1))])
    return _shade(rng, scene, cv2.warpAffine(leaf, shift, leaf.shape[::-1]) > 0, darkest=0.3)


def cast_shadow(rng: np.random.Generator, pixels: Pixels) -> Pixels:
    """Add a random shadow that falls across both leaf and background."""
    cells = rng.integers(2, 7)
    shaded = noise(rng, pixels.shape, int(cells), int(cells)) > 0.3
    return _shade(rng, pixels, shaded, darkest=0.35)


def gloss(rng: np.random.Generator, pixels: Pixels, leaf: Mask) -> Pixels:
    """Darken a leaf and add glossy highlights, which follow its relief as mildew does not."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32)
    relief = cv2.GaussianBlur(grey, (0, 0), 1.5) - cv2.GaussianBlur(grey, (0, 0), 12)
    facing = relief / (cv2.mean(np.abs(relief), leaf)[0] + 1) / 3
    facing += smooth_noise(rng, len(leaf), rng.uniform(50, 120))
    shine = np.clip(facing - rng.uniform(0.2, 1), 0, 1.5) * rng.uniform(20, 60)
    sky = shine[..., np.newaxis] * (rng.uniform(0.8, 1), 1, rng.uniform(1, 1.25))
    glossy = np.clip(pixels * rng.uniform(0.3, 0.8) + sky, 0, 255).astype(np.uint8)
    return np.where(leaf[..., np.newaxis] > 0, glossy, pixels)


def recolour(rng: np.random.Generator, pixels: Pixels, strength: float = 1) -> Pixels:
    """Vary exposure, white balance, saturation and haze as cameras do."""
    saturation = np.exp(strength * rng.normal(0.03, 0.2))
    gains = np.exp(strength * (rng.normal(0, 0.12) + rng.normal(0, (0.04, 0.025, 0.08))))
    return recoloured(pixels, gains, saturation, offset=strength * rng.normal(0, 8))


def refocus(rng: np.random.Generator, pixels: Pixels) -> Pixels:
    """Now and then blur a picture, sharpen it, or add noise."""
    fault = rng.random()
    if fault < 0.1:
        return np.asarray(cv2.GaussianBlur(pixels, (5, 5), rng.uniform(0.5, 1.2)), np.uint8)
    if fault < 0.35:
        # Most training photos were smoothed by compression; originals are sharper and noisier.
        return sharpened(pixels, cv2.blur(pixels, (3, 3)), 1 + rng.uniform(0.3, 1.2))
    if fault < 0.55:
        return with_grain(rng, pixels, int(rng.integers(2, 10)))
    return pixels


def _shade(
    rng: np.random.Generator, pixels: Pixels, shaded: NDArray[np.bool_], darkest: float
) -> Pixels:
    penumbra = int(rng.integers(1, 8)) * 2 + 1
    shadow = cv2.blur(shaded.astype(np.float32), (penumbra, penumbra))
    return lit(pixels, 1 - shadow * rng.uniform(0.15, 1 - darkest))
