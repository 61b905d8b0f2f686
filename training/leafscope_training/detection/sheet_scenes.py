"""Composes the finder's training scenes of leaves and other objects on a plain background."""

import math

import numpy as np
from numpy.random import Generator

from leafscope_training.detection import backgrounds, layouts, props, synthetic_leaves, textures
from leafscope_training.detection.canvas import SIDE, Canvas, Cutout, Shadow
from leafscope_training.detection.leaf_cutouts import any_leaf, posed
from leafscope_training.detection.sources import Sources, one_of
from leafscope_training.synthesis.effects import log_uniform
from leafscope_training.synthesis.scenes import background


def sheet(rng: Generator, sources: Sources) -> Canvas:
    count = 1 if rng.random() < 0.2 else round(log_uniform(rng, 2, one_of(rng, (6, 16, 110))))
    fill = log_uniform(rng, 0.06, 0.9) if count == 1 else rng.uniform(0.5, 1.05)
    length = max(SIDE * fill / math.sqrt(count), 14)
    canvas = blank_sheet(rng, sources, length)
    _add_props(rng, sources, canvas, one_of(rng, (0, 0, 1, 2, 4)))
    kinds = [any_leaf(rng, sources) for _ in range(min(count, int(rng.integers(1, 6))))]
    spread = one_of(rng, (0.08, 0.15, 0.4))
    leaves = [
        posed(rng, one_of(rng, kinds), length * rng.lognormal(0, spread)) for _ in range(count)
    ]
    arrange = one_of(rng, (layouts.scatter, layouts.in_rows, layouts.huddle))
    (layouts.scatter if count == 1 else arrange)(rng, canvas, leaves)
    return canvas


def zoom_window(rng: Generator, sources: Sources) -> Canvas:
    """A part of a sheet, as the finder sees it when it zooms in on one leaf or a few that touch."""
    length = SIDE * rng.uniform(0.35, 0.85)
    canvas = blank_sheet(rng, sources, length)
    kinds = [any_leaf(rng, sources) for _ in range(rng.integers(1, 3))]
    count = one_of(rng, (1, 2, 2, 3, 4, 6))
    leaves = [posed(rng, one_of(rng, kinds), length * rng.uniform(0.7, 1.1)) for _ in range(count)]
    layouts.huddle(rng, canvas, leaves, gap=one_of(rng, (0, 0, 0, 50)))
    _add_props(rng, sources, canvas, one_of(rng, (0, 0, 1, 3)))
    return canvas


def sheet_of_blades(rng: Generator, sources: Sources) -> Canvas:
    width = log_uniform(rng, *one_of(rng, ((3, 8), (5, 20), (8, 22), (10, 40), (30, 220))))
    length = min(width * log_uniform(rng, 10, 80), SIDE * (0.95 if width < 6 else 2))
    canvas = blank_sheet(rng, sources, width * 2)
    _add_props(rng, sources, canvas, one_of(rng, (0, 1, 2)))
    kinds = [synthetic_leaves.lengthwise(any_leaf(rng, sources)) for _ in range(rng.integers(1, 4))]
    angle = rng.uniform(0, 180) if rng.random() < 0.3 else 90.0 * rng.integers(2)
    blades = [
        synthetic_leaves.blade(
            rng, one_of(rng, kinds), length * rng.uniform(0.7, 1.1), width * rng.uniform(0.7, 1.3)
        ).turned(angle + rng.normal(0, 2.5))
        for _ in range(rng.integers(1, min(14, 2 + int(170 // width))))
    ]
    layouts.huddle(rng, canvas, blades, width * one_of(rng, (0.2, 1, 3, 5)), angle + 90)
    if rng.random() < 0.25:
        tape = props.tape(rng).resized(SIDE, rng.uniform(8, 30)).turned(angle + 90)
        clear = Cutout.of_object(tape.pixels, np.minimum(tape.opacity, 90))
        canvas.shadow = Shadow()
        canvas.lay(clear, *rng.uniform(0.1, 0.9, 2) * SIDE)
    return canvas


def collage(rng: Generator, sources: Sources) -> Canvas:
    """Whole photos on a page, as in a screenshot or a figure."""
    count = one_of(rng, (1, 1, 1, 2, 3, 6, 12))
    canvas = blank_sheet(rng, sources, 0)
    if count == 1 and rng.random() < 0.7:
        shade = one_of(rng, (0, 25, 245, 255))
        canvas = Canvas.empty(textures.filled([shade] * 3, 460, int(rng.integers(210, 320))))
        textures.write_lines(rng, canvas.pixels, int(rng.integers(10, 40)), [255 - shade] * 3)
        canvas.pixels[: rng.integers(10, 60)] = textures.any_colour(rng)
    length = (
        min(canvas.pixels.shape[:2])
        / math.sqrt(count)
        * rng.uniform(0.3 if count == 1 else 0.7, 1.05)
    )
    photos = []
    for _ in range(count):
        pixels, leaf = sources.lab_leaf(rng)
        photos.append(Cutout(pixels, np.full_like(leaf, 255), leaf).scaled_to(length))
    (layouts.in_rows if count > 1 else layouts.scatter)(rng, canvas, photos)
    _add_props(rng, sources, canvas, one_of(rng, (0, 1, 2)))
    return canvas


def drawing(rng: Generator, sources: Sources) -> Canvas:
    count = one_of(rng, (1, 1, 2, 3, 6))
    canvas = blank_sheet(rng, sources, 0)
    if rng.random() < 0.5:
        canvas.pixels[:] = textures.as_pixels(rng.uniform(215, 260) + rng.normal(0, 4, 3))
    length = SIDE * rng.uniform(0.4, 0.9) / math.sqrt(count)
    one_of(rng, (layouts.in_rows, layouts.huddle))(
        rng, canvas, [_drawn_leaf(rng, length) for _ in range(count)]
    )
    return canvas


def sheet_without_leaves(rng: Generator, sources: Sources) -> Canvas:
    if rng.random() < 0.25:
        return Canvas.empty(backgrounds.cloth(rng, SIDE, SIDE))
    canvas = blank_sheet(rng, sources, 100)
    _add_props(rng, sources, canvas, one_of(rng, (0, 1, 1, 2, 5)), largest=1)
    return canvas


def blank_sheet(rng: Generator, sources: Sources, object_size: float) -> Canvas:
    stretch = math.sqrt(one_of(rng, (1, 1, 1.33, 1.41, 1.5, 2)))
    height, width = round(SIDE / stretch), round(SIDE * stretch)
    if rng.random() < 0.12:
        canvas = Canvas.empty(background(rng, height, width, [sources.non_leaf(rng)]))
    else:
        canvas = Canvas.empty(backgrounds.plain_surface(rng, height, width))
    canvas.shadow = Shadow.random(rng, object_size)
    return canvas


def _add_props(
    rng: Generator, sources: Sources, canvas: Canvas, count: int, largest: float = 0.55
) -> None:
    for _ in range(count):
        angle = rng.uniform(0, 360) if rng.random() < 0.4 else 90.0 * rng.integers(4)
        prop = props.prop(rng, sources).scaled_to(SIDE * largest * log_uniform(rng, 0.2, 1))
        layouts.scatter(rng, canvas, [prop.turned(angle)])


def _drawn_leaf(rng: Generator, length: float) -> Cutout:
    return synthetic_leaves.drawn_leaf(rng).scaled_to(length).turned(rng.uniform(0, 360))
