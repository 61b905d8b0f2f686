"""Measures how uniform in colour the background around the leaves is."""

import math

import cv2
import numpy as np

from leafscope.imaging.pixels import Pixels, Plane, resize

_SIDE = 64
_LEAST_PIXELS = 40
_DARKNESS = 60
"""Added to the sum of the channels, so that the noise in dark pixels has no colour."""


def colour_spread(pixels: Pixels, leaf: Plane, suspicion: float) -> float:
    """Measure how far most background pixels lie from the background's median chromaticity.

    Shadows hardly change chromaticity. Pixels whose `leaf` probability is under `suspicion` are
    background, and the result is infinite if there are too few of them.
    """
    small = cv2.resize(leaf, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    is_background = cv2.dilate(small, np.ones((3, 3), np.uint8)) < suspicion
    if np.count_nonzero(is_background) < _LEAST_PIXELS:
        return math.inf
    background = resize(pixels, _SIDE, _SIDE)[is_background].astype(np.float32)
    colours = background / (background.sum(axis=1, keepdims=True) + _DARKNESS)
    return float(np.percentile(np.linalg.norm(colours - np.median(colours, axis=0), axis=1), 70))
