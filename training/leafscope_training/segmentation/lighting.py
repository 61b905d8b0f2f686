"""Shadows, colour casts and camera faults, none of which changes a label."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging import Pixels
from leafscope.severity.leaves import Mask

_LUMA = np.array([0.299, 0.587, 0.114])


def drop_shadow(rng: np.random.Generator, scene: Pixels, leaf: Mask) -> Pixels:
    """Darken the background where a leaf held above it would shade it."""
    shift = np.hstack([np.eye(2), rng.normal(0, 7, (2, 1))])
    return _shade(rng, scene, cv2.warpAffine(leaf, shift, leaf.shape[::-1]) > 0, darkest=0.3)


def cast_shadow(rng: np.random.Generator, pixels: Pixels) -> Pixels:
    """Let the shadow of something out of view fall across leaf and background alike."""
    cells = rng.integers(2, 7)
    blobs = rng.standard_normal((cells, cells), np.float32)
    shaded = cv2.resize(blobs, pixels.shape[1::-1], interpolation=cv2.INTER_CUBIC) > 0.3
    return _shade(rng, pixels, shaded, darkest=0.35)


def photograph(rng: np.random.Generator, pixels: Pixels) -> Pixels:
    """Vary exposure, white balance, saturation and sharpness as cameras do."""
    saturation = np.exp(rng.normal(0.03, 0.2))
    mixing = saturation * np.eye(3) + (1 - saturation) * _LUMA
    gains = np.exp(rng.normal(0, 0.18) + rng.normal(0, (0.04, 0.025, 0.08)))
    haze = np.full((3, 1), rng.normal(0, 8))
    varied = cv2.transform(pixels, np.hstack([gains[:, np.newaxis] * mixing, haze]))

    fault = rng.random()
    if fault < 0.15:
        varied = cv2.GaussianBlur(varied, (5, 5), rng.uniform(0.5, 1.2))
    elif fault < 0.35:
        # Most training photos were smoothed by compression; originals are sharper and noisier.
        sharpening = rng.uniform(0.3, 1.2)
        varied = cv2.addWeighted(varied, 1 + sharpening, cv2.blur(varied, (3, 3)), -sharpening, 0)
    elif fault < 0.5:
        amplitude = rng.integers(2, 10)
        noise = rng.integers(-amplitude, amplitude + 1, varied.shape, np.int16)
        varied = cv2.add(varied, noise, dtype=cv2.CV_8U)
    return np.asarray(varied, np.uint8)


def _shade(
    rng: np.random.Generator, pixels: Pixels, shaded: NDArray[np.bool_], darkest: float
) -> Pixels:
    penumbra = int(rng.integers(1, 8)) * 2 + 1
    shadow = cv2.blur(shaded.astype(np.float32), (penumbra, penumbra))
    light = 1 - shadow * rng.uniform(0.15, 1 - darkest)
    return np.asarray(cv2.multiply(pixels, cv2.merge([light] * 3), dtype=cv2.CV_8U), np.uint8)
