"""Arranges cut-outs on a synthetic sheet: apart, in rows, or touching."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from leafscope_training.detection.canvas import Canvas, Cutout
from leafscope_training.detection.sources import one_of


def scatter(rng: Generator, canvas: Canvas, cutouts: Sequence[Cutout]) -> None:
    """Paste each cut-out at a random free place, and leave out those for which none is found."""
    size = np.array(canvas.pixels.shape[1::-1])
    for cutout in cutouts:
        margin = np.minimum(np.array(cutout.leaves.shape[::-1]) * rng.uniform(0, 0.7), size / 2)
        for x, y in rng.uniform(margin, size - margin, (12, 2)):
            if canvas.overlap(cutout, x, y) == 0:
                canvas.lay(cutout, x, y)
                break


def in_rows(rng: Generator, canvas: Canvas, cutouts: Sequence[Cutout]) -> None:
    """Paste the cut-outs on a grid that fills the canvas."""
    height, width = canvas.pixels.shape[:2]
    columns = max(round(math.sqrt(len(cutouts) * width / height)), 1)
    rows = math.ceil(len(cutouts) / columns)
    for index, cutout in enumerate(cutouts):
        row, column = np.add(divmod(index, columns), rng.normal(0.5, 0.04, 2))
        x, y = column * width / columns, row * height / rows
        if canvas.overlap(cutout, x, y) < 0.1:
            canvas.lay(cutout, x, y)


def huddle(
    rng: Generator,
    canvas: Canvas,
    cutouts: Sequence[Cutout],
    gap: float = 0,
    direction: float | None = None,
) -> None:
    """Paste each cut-out so that it barely touches an earlier one, or is up to `gap` pixels off.

    With a `direction` in degrees, they all slide along that line, which lays blades side by side.
    """
    size = np.array(canvas.pixels.shape[1::-1])
    places = [size * rng.uniform(0.35, 0.65, 2)]
    for cutout in cutouts:
        turn = rng.uniform(0, 360) if direction is None else direction + 180 * rng.integers(2)
        step = np.array([math.cos(math.radians(turn)), -math.sin(math.radians(turn))])
        stride = max(math.sqrt(np.count_nonzero(cutout.opacity)) / 25, 1.5)
        place, allowed = one_of(rng, places) + rng.normal(0, 6, 2), 0.07 * rng.random() ** 2
        while canvas.overlap(cutout, *place) > allowed:
            place += step * stride
        place += step * gap * rng.random()
        if canvas.overlap(cutout, *place) <= allowed:
            canvas.lay(cutout, *place)
            places.append(np.clip(place, 0, size))
