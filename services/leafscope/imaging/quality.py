"""Detects photos that are too small, blank, dark or colourless to diagnose."""

import numpy as np

from leafscope.imaging.pixels import Pixels

_LEAST_PIXELS = 64 * 64
_SAMPLES_A_SIDE = 64
# A thin leaf may cover a hundredth of the frame, so half of that must show light and colour.
_LEAST_SHARE = 0.005


def quality_problem(pixels: Pixels) -> str:
    """Say why a photo is unusable and what to do about it, or return "" if it is usable."""
    height, width = pixels.shape[:2]
    if height * width < _LEAST_PIXELS:
        return f"The photo is tiny ({width} x {height}). Send one of at least 224 pixels a side."
    sample = pixels[:: max(1, height // _SAMPLES_A_SIDE), :: max(1, width // _SAMPLES_A_SIDE)]
    channels = np.ascontiguousarray(sample.reshape(-1, 3).T)
    brightest, dimmest = channels.max(axis=0), channels.min(axis=0)
    if np.ptp(channels, axis=1).max() < 8:
        return "The photo is blank. Photograph one leaf, close up."
    if np.mean(brightest > 45) < _LEAST_SHARE:
        return "The photo is very dark. Take it again in daylight."
    if np.mean(brightest - dimmest > 8) < _LEAST_SHARE:
        return "The photo has no colour, and diseases are told apart by it. Send a colour photo."
    return ""
