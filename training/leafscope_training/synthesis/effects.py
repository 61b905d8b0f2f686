"""The image operations from which every task's training augmentations are built.

Each task chooses how often and how strongly to apply them, since what is harmless differs: a
blur that teaches the classifier nothing false would move a lesion's border for the segmenter.
"""

import math
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from leafscope.imaging.pixels import Pixels, Plane

_LUMA = np.array([0.299, 0.587, 0.114])


def with_jpeg_artefacts(pixels: Pixels, quality: int) -> Pixels:
    """Compress a picture as a JPEG of this quality, from 0 to 100, and decode it again."""
    _, encoded = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB), np.uint8)


def sharpened(pixels: Pixels, blurred: cv2.typing.MatLike, sharpness: float) -> Pixels:
    """Unsharp masking. A `sharpness` of 1 changes nothing, less blurs, and more sharpens."""
    return np.asarray(cv2.addWeighted(pixels, sharpness, blurred, 1 - sharpness, 0), np.uint8)


def recoloured(
    pixels: Pixels, gains: NDArray[np.floating], saturation: float = 1, offset: float = 0
) -> Pixels:
    """Scale a picture's saturation, multiply its red, green and blue by `gains`, add `offset`."""
    mixing = saturation * np.eye(3) + (1 - saturation) * _LUMA
    affine = np.column_stack([gains[:, np.newaxis] * mixing, np.full(3, offset)])
    return np.asarray(cv2.transform(pixels, affine), np.uint8)


def with_grain(rng: Generator, pixels: Pixels, amplitude: int) -> Pixels:
    """Add uniform sensor noise, of at most `amplitude` levels up or down."""
    grain = rng.integers(-amplitude, amplitude + 1, pixels.shape, np.int16)
    return np.asarray(cv2.add(pixels, grain, dtype=cv2.CV_8U), np.uint8)


def randomly_turned(rng: Generator, *planes: NDArray[Any]) -> list[NDArray[Any]]:
    """Rotate by a random multiple of 90° and mirror half of the time, all the planes alike."""
    turns, step = int(rng.integers(4)), rng.choice([-1, 1])
    return [np.ascontiguousarray(np.rot90(plane, turns)[:, ::step]) for plane in planes]


def log_uniform(rng: Generator, low: float, high: float) -> float:
    """Draw a number between `low` and `high` whose logarithm is uniform."""
    return math.exp(rng.uniform(math.log(low), math.log(high)))


def noise(rng: Generator, shape: tuple[int, ...], rows: int, columns: int) -> Plane:
    """Make smooth noise of about unit variance, with `rows` by `columns` random bumps."""
    cells = rng.standard_normal((rows, columns), np.float32)
    return np.asarray(cv2.resize(cells, shape[1::-1], interpolation=cv2.INTER_CUBIC), np.float32)


def lit(pixels: Pixels, light: NDArray[np.floating]) -> Pixels:
    """Multiply each pixel by a plane of brightness factors, as for a shadow."""
    plane = np.asarray(light, np.float32)
    return np.asarray(cv2.multiply(pixels, cv2.merge([plane] * 3), dtype=cv2.CV_8U), np.uint8)


def blend(top: Pixels, bottom: Pixels, opacity: NDArray[np.floating]) -> Pixels:
    """Alpha-blend `top` over `bottom`, with an opacity from 0 to 1 for each pixel."""
    weights = np.asarray(opacity, np.float32)
    return np.asarray(cv2.blendLinear(top, bottom, weights, 1 - weights), np.uint8)


def smooth_noise(rng: Generator, size: int, grain: float, stretch: float = 1) -> Plane:
    """Make a square of noise with blobs about `grain` pixels high and `stretch` times as wide."""
    return noise(rng, (size, size), int(size / grain) + 2, int(size / grain / stretch) + 2)
