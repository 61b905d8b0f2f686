"""Sharpens lesion borders by averaging the segmenter's scores over pixels of similar colour.

The network is surer of where lesions are than of where they end: it draws small spots too large
and leaves gaps in spreading yellow. Within one leaf, the light and the healthy green hardly vary,
so colour can settle those borders.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels, Plane

_STEPS = (16, 2, 3)
"""The width of a colour bin in OpenCV's 8-bit lightness, green to red, and blue to yellow."""
_SUREST = 0.002


def colour_log_odds(pixels: Pixels, blade: Mask, log_odds: Plane) -> Plane:
    """For each pixel, the log-odds for lesion among the blade's pixels of a similar colour."""
    shape = tuple(255 // step + 1 for step in _STEPS)
    light, a, b = np.moveaxis(np.asarray(cv2.cvtColor(pixels, cv2.COLOR_RGB2Lab), np.uint8), -1, 0)
    steps = (light // _STEPS[0], a // _STEPS[1], b // _STEPS[2])
    bins = np.asarray(np.ravel_multi_index(steps, shape))
    on_blade = blade > 0
    chances = 0.5 + 0.5 * np.tanh(log_odds[on_blade] / 2)

    def smoothed(weights: NDArray[np.floating]) -> Plane:
        counts = np.bincount(bins[on_blade], weights, np.prod(shape)).reshape(shape)
        # The lightnesses are channels, so the blur is over hue and saturation.
        blurred = cv2.GaussianBlur(np.moveaxis(counts, 0, -1).astype(np.float32), (3, 3), 0)
        return np.asarray(np.moveaxis(blurred, -1, 0).ravel(), np.float32)

    share = smoothed(chances) / (smoothed(np.ones_like(chances)) + 1e-6)
    share = np.clip(share, _SUREST, 1 - _SUREST)
    return np.asarray(np.log(share / (1 - share)).take(bins), np.float32)
