"""Makes the random colours, crops and text from which backgrounds and objects are drawn."""

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Pixels, resize


def as_pixels(values: ArrayLike) -> Pixels:
    """Clip values to 0..255, and convert them to uint8."""
    return np.clip(values, 0, 255).astype(np.uint8)


def filled(colour: ArrayLike, height: int, width: int) -> Pixels:
    """Make a picture of one colour."""
    return np.tile(as_pixels(colour), (height, width, 1))


def any_colour(rng: Generator) -> list[int]:
    """Pick a random RGB colour."""
    return [int(each) for each in rng.integers(0, 256, 3)]


def random_box(rng: Generator, shape: tuple[int, ...], least_share: float) -> Box:
    """A part of a picture, whose sides are at least about `least_share` of the picture's."""
    shares = np.minimum(rng.uniform(least_share, 1) * rng.uniform(0.85, 1.15, 2), 1)
    height, width = (
        max(round(side * share), 1) for side, share in zip(shape, shares, strict=False)
    )
    top, left = int(rng.integers(shape[0] - height + 1)), int(rng.integers(shape[1] - width + 1))
    return Box(left, top, left + width, top + height)


def random_crop(rng: Generator, photo: Pixels, height: int, width: int, least: float) -> Pixels:
    """Take a `random_box` of a photo, and resize it to this height and width."""
    return resize(photo[random_box(rng, photo.shape, least).slices], width, height)


def write_lines(rng: Generator, page: Pixels, line_height: int, ink: list[int]) -> None:
    """Cover a page with lines of random characters."""
    font = int(rng.integers(0, 8))
    for row in range(line_height, page.shape[0], line_height):
        codes = rng.choice([32] * 12 + [*range(48, 58), *range(65, 123)], rng.integers(3, 50))
        text, start = "".join(map(chr, codes)), (line_height // 3, row - line_height // 5)
        cv2.putText(page, text, start, font, line_height / 42, ink, 1 + line_height // 30, 16)
