"""Draws the backgrounds that people lay leaves on: paper, card, cutting mats, wood and cloth."""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import Pixels
from leafscope_training.detection import textures
from leafscope_training.detection.sources import one_of
from leafscope_training.detection.textures import any_colour, filled
from leafscope_training.synthesis.effects import (
    blend,
    lit,
    log_uniform,
    noise,
)

_CARD_COLOURS = (
    (0, 0, 0),
    (25, 25, 28),
    (0, 0, 255),
    (30, 70, 190),
    (90, 150, 215),
    (70, 130, 170),
    (140,) * 3,
)
_MAT_COLOURS = (
    (25, 105, 75),
    (40, 120, 70),
    (20, 80, 60),
    (50, 135, 100),
    (40, 80, 150),
    (45,) * 3,
)
_WOOD_COLOURS = ((190, 150, 100), (140, 95, 55), (90, 58, 38), (215, 190, 150), (150, 140, 125))


def plain_surface(rng: Generator, height: int, width: int) -> Pixels:
    """Draw a random plain or nearly plain surface."""
    makers = (_paper, _paper, _paper, _paper, _card, _card, _cutting_mat, _wood, cloth, _ruled)
    pixels = one_of(rng, makers)(rng, height, width)
    if rng.random() < 0.15:  # The sheet ends inside the frame.
        corners = cv2.boxPoints(
            (
                (width / 2, height / 2),
                (width * rng.uniform(0.75, 1.1), height * rng.uniform(0.75, 1.1)),
                rng.normal(0, 5),
            )
        )
        sheet = np.zeros((height, width), np.float32)
        cv2.fillConvexPoly(sheet, corners.astype(np.int32), (1,))
        table = one_of(rng, (_wood, _card, _cutting_mat))(rng, height, width)
        pixels = blend(pixels, table, sheet)
    return pixels


def cloth(rng: Generator, height: int, width: int) -> Pixels:
    """Draw a woven, creased cloth, which half of the time is as green as a leaf."""
    colour = rng.normal((60, 125, 60), 22) if rng.random() < 0.5 else any_colour(rng)
    shape, pitch = (height, width), rng.uniform(0.6, 3)
    weave = np.sin(np.arange(height) * pitch)[:, None] + np.sin(np.arange(width) * pitch)
    creases = noise(rng, shape, *rng.integers(2, 12, 2))
    fibres = noise(rng, shape, height // 2 + 1, width // 2 + 1)
    weights = rng.random(3) ** 2 * (0.1, 0.16, 0.12)
    light = 1 + weights[0] * weave + weights[1] * creases + weights[2] * fibres
    return lit(filled(colour, *shape), light)


def _paper(rng: Generator, height: int, width: int) -> Pixels:
    return _grained(rng, filled(rng.uniform(185, 265) + rng.normal(0, 6, 3), height, width))


def _card(rng: Generator, height: int, width: int) -> Pixels:
    colour = one_of(rng, _CARD_COLOURS) if rng.random() < 0.7 else any_colour(rng)
    return _grained(rng, filled(rng.normal(colour, 8), height, width))


def _grained(rng: Generator, pixels: Pixels) -> Pixels:
    if rng.random() < 0.4:
        return pixels
    cells = int(rng.integers(20, 160))
    pixels = lit(pixels, 1 + noise(rng, pixels.shape, cells, cells) * 0.07 * rng.random() ** 3)
    for _ in range(rng.integers(0, 12) * (rng.random() < 0.4)):  # Dust and crumbs.
        centre = (rng.random(2) * pixels.shape[1::-1]).astype(int).tolist()
        cv2.circle(pixels, centre, int(rng.integers(0, 2)), (90, 75, 50), cv2.FILLED, cv2.LINE_AA)
    return pixels


def _cutting_mat(rng: Generator, height: int, width: int) -> Pixels:
    mat = _grained(rng, filled(rng.normal(one_of(rng, _MAT_COLOURS), 10), height, width))
    return _with_grid(rng, mat, one_of(rng, ((230, 235, 230), (220, 215, 110), (150, 200, 175))))


def _ruled(rng: Generator, height: int, width: int) -> Pixels:
    page = _paper(rng, height, width)
    if rng.random() < 0.3:
        textures.write_lines(rng, page, int(rng.integers(8, 30)), [40, 40, 50])
        return page
    return _with_grid(rng, page, one_of(rng, ((110, 150, 210), (90, 90, 90), (220, 140, 110))))


def _with_grid(rng: Generator, pixels: Pixels, ink: tuple[int, int, int]) -> Pixels:
    side, pitch = 2 * max(pixels.shape), int(log_uniform(rng, 7, 90))
    lines = np.zeros((side, side), np.float32)
    for step, strength in ((pitch, rng.uniform(0.25, 1)), (pitch * 5, 1)):
        for offset in range(1 + pitch // 45):
            lines[offset::step] = lines[:, offset::step] = strength
    if rng.random() < 0.4:
        cv2.line(lines, (int(rng.integers(side // 2)), 0), (side, side), (1,))
    turn = cv2.getRotationMatrix2D((0, 0), rng.normal(0, 8) * (rng.random() < 0.5), 1)
    turn[:, 2] -= rng.uniform(0.1, 0.3, 2) * side
    opacity = cv2.warpAffine(lines, turn, pixels.shape[1::-1]) * rng.uniform(0.5, 1)
    return blend(filled(ink, *pixels.shape[:2]), pixels, opacity)


def _wood(rng: Generator, height: int, width: int) -> Pixels:
    shape = height, width
    rings = np.arange(height)[:, None] + noise(rng, shape, 4, 3) * rng.uniform(1, 14)
    grain = np.sin(rings * rng.uniform(0.15, 1.2)) * rng.uniform(0, 0.1)
    light = 1 + grain + noise(rng, shape, int(rng.integers(20, 140)), 4) * rng.uniform(0.02, 0.12)
    if rng.random() < 0.4:  # Gaps between planks.
        light[rng.integers(40) :: rng.integers(40, 150)] = 0.3
    return lit(filled(rng.normal(one_of(rng, _WOOD_COLOURS), 7), *shape), light)
