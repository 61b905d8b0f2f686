"""Normalises exposure, so that the segmenter sees every leaf at about the same brightness."""

import cv2
import numpy as np

from leafscope.imaging.pixels import Mask, Pixels

_MOST_DARKENING, _MOST_BRIGHTENING = 0.75, 2.2


def with_leaf_brightness(pixels: Pixels, leaf: Mask, brightness: float) -> Pixels:
    """Scale a picture's brightness so that its leaf's median green level nears `brightness`."""
    greens = pixels[::2, ::2, 1][leaf[::2, ::2] > 0]
    if not greens.size:
        return pixels
    gain = np.clip(brightness / (np.median(greens) + 1), _MOST_DARKENING, _MOST_BRIGHTENING)
    return np.asarray(cv2.convertScaleAbs(pixels, alpha=float(gain)), np.uint8)
