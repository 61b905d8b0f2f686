"""Drawn pictures that hold no leaf: blanks, noise, charts, pages of text and bare backgrounds."""

import string

import cv2
import numpy as np

from leafscope.imaging import Pixels, resize
from leafscope_training.synthesis.scenes import background


def non_leaf(rng: np.random.Generator) -> Pixels:
    """Draw a picture with no leaf in it, of a random kind and size."""
    height, width = (int(side) for side in rng.integers(240, 640, 2))
    kinds = (_wash, _noise, _chart, _page, _bare_background)
    return kinds[rng.integers(len(kinds))](rng, height, width)


def _colour(rng: np.random.Generator) -> list[int]:
    """A random colour. Half are green, so that a network learns that green alone is no leaf."""
    low, high = ((0, 90, 0), (130, 220, 100)) if rng.random() < 0.5 else (0, 256)
    return [int(channel) for channel in rng.integers(low, high, 3)]


def _wash(rng: np.random.Generator, height: int, width: int) -> Pixels:
    rows, columns = rng.integers(1, 3, 2)
    colours = [[_colour(rng) for _ in range(columns)] for _ in range(rows)]
    return resize(np.array(colours, np.uint8), width, height)


def _noise(rng: np.random.Generator, height: int, width: int) -> Pixels:
    cell = rng.choice([1, 2, 4, 10])
    shape = (height // cell, width // cell, rng.choice([1, 3]))
    speckle = np.add(_colour(rng), rng.normal(0, rng.uniform(10, 90), shape))
    return resize(speckle.clip(0, 255).astype(np.uint8), width, height)


def _page(rng: np.random.Generator, height: int, width: int, fill: float = 0.9) -> Pixels:
    paper, ink = (int(rng.integers(230, 256)), 20) if rng.random() < 0.7 else (25, 220)
    page = np.full((height, width, 3), paper, np.uint8)
    scale = rng.uniform(0.35, 0.9)
    for baseline in range(20, height, int(36 * scale)):
        if rng.random() < fill:
            text = "".join(rng.choice(list(string.ascii_letters + " " * 10), int(70 * fill)))
            colour = _colour(rng) if rng.random() < 0.2 else [ink] * 3
            cv2.putText(page, text, (8, baseline), cv2.FONT_HERSHEY_SIMPLEX, scale, colour)
    return page


def _chart(rng: np.random.Generator, height: int, width: int) -> Pixels:
    chart = _page(rng, height, width, fill=0.1)
    xs = np.linspace(50, width - 40, rng.integers(4, 14)).astype(int)
    kind, colour, floor = rng.integers(3), _colour(rng), height - 30
    ys = rng.integers(20, floor, len(xs))
    if kind == 0:
        for x, y in zip(xs, ys, strict=True):
            cv2.rectangle(chart, (x, y), (x + (xs[1] - xs[0]) * 2 // 3, floor), colour, cv2.FILLED)
    elif kind == 1:
        cv2.polylines(chart, [np.column_stack([xs, ys]).astype(np.int32)], False, colour, 3)
    else:
        centre, radius = (width // 2, height // 2), min(height, width) * 2 // 5
        for start in (0, *np.sort(rng.uniform(0, 360, 4))):
            cv2.ellipse(chart, centre, (radius, radius), 0, start, 360, _colour(rng), cv2.FILLED)
    axes = np.array([(40, 15), (40, floor), (width - 10, floor)], np.int32)
    return np.asarray(cv2.polylines(chart, [axes], False, (110, 110, 110), 2), np.uint8)


def _bare_background(rng: np.random.Generator, height: int, width: int) -> Pixels:
    return background(rng, height, width, [])
