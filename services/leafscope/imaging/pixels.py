"""The array types for pictures and masks, and the functions that resize them."""

import cv2
import numpy as np
from numpy.typing import NDArray

type Pixels = NDArray[np.uint8]
"""Height x width x 3, upright, sRGB, in RGB order."""

type Plane = NDArray[np.float32]
"""One number for each pixel, shaped (height, width)."""
type Mask = NDArray[np.uint8]
"""Height x width. Each pixel holds a class number, or one inside a region and zero outside."""

WORKING_SIDE = 1024
"""The longest side of a photo's overview. Leaves are cut from the photo's full detail."""


def resize(pixels: Pixels, width: int, height: int) -> Pixels:
    """Resize to exactly this size, by averaging where it shrinks and interpolating elsewhere."""
    while pixels.shape[1] >= 3 * max(width, 32) and pixels.shape[0] >= 3 * max(height, 32):
        # Halving is ten times as fast as other factors, and averages well but for a few odd pixels.
        pixels = np.asarray(cv2.resize(pixels, (pixels.shape[1] // 2, pixels.shape[0] // 2)))
    shrunk = (min(width, pixels.shape[1]), min(height, pixels.shape[0]))
    averaged = cv2.resize(pixels, shrunk, interpolation=cv2.INTER_AREA)
    return np.asarray(cv2.resize(averaged, (width, height), interpolation=cv2.INTER_LINEAR))


def shrink_to(pixels: Pixels, side: int) -> Pixels:
    """Shrink a picture in proportion, if need be, so that its longer side is at most `side`."""
    return pixels if max(pixels.shape[:2]) <= side else scale_to(pixels, side)


def scale_to(pixels: Pixels, side: int) -> Pixels:
    """Resize a picture in proportion, so that its longer side is exactly `side`."""
    height, width = pixels.shape[:2]
    scale = side / max(height, width)
    return resize(pixels, max(1, round(width * scale)), max(1, round(height * scale)))


def resize_mask(mask: Mask, shape: tuple[int, ...]) -> Mask:
    """Stretch a mask to the height and width in `shape`, without blending its values."""
    return np.asarray(cv2.resize(mask, shape[1::-1], interpolation=cv2.INTER_NEAREST_EXACT))
