"""Draws distractors to lie beside leaves: labels, tape, rulers, cards, squares, pens and hands."""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.imaging.pixels import resize
from leafscope_training.detection import textures
from leafscope_training.detection.backgrounds import cloth
from leafscope_training.detection.canvas import Cutout
from leafscope_training.detection.sources import Sources, one_of
from leafscope_training.detection.textures import any_colour, filled
from leafscope_training.synthesis.effects import lit, noise

_SKIN_COLOURS = ((235, 190, 165), (205, 150, 120), (160, 108, 80), (100, 66, 50), (90, 130, 220))
_STATIONERY = ((245, 245, 240), (235, 220, 110), (205, 50, 45), (200, 170, 115), (70, 160, 80))


def prop(rng: Generator, sources: Sources) -> Cutout:
    """Make a random object that is not a leaf."""
    if rng.random() < 0.15:
        return _shaped(
            rng, Cutout.of_object(textures.random_crop(rng, sources.non_leaf(rng), 120, 150, 0.4))
        )
    makers = (_label, _label, _writing, tape, _ruler, _colour_card, _colour_card, _square, _pen)
    return one_of(rng, (*makers, hand, _swatch, _coin))(rng)


def tape(rng: Generator) -> Cutout:
    """Draw a strip of tape, which may be translucent."""
    shape = int(rng.integers(12, 50)), 160
    strip = lit(filled(_stationery(rng), *shape), 1 + 0.04 * noise(rng, shape, 6, 20))
    return Cutout.of_object(strip, np.full(shape, one_of(rng, (50, 100, 220, 255)), np.uint8))


def hand(rng: Generator) -> Cutout:
    """Draw a bare or gloved hand."""
    shape = np.zeros((150, 220), np.uint8)
    cv2.ellipse(shape, (70, 80), (55, 42), 0, 0, 360, (255,), cv2.FILLED)
    cv2.line(shape, (0, 80), (60, 80), (255,), 58)
    for finger in range(rng.integers(1, 5)):
        tip = int(rng.integers(150, 208)), int(40 + 27 * finger + rng.normal(0, 4))
        cv2.line(shape, (100, 52 + 19 * finger), tip, (255,), 19)
    cv2.line(shape, (60, 55), (int(rng.integers(85, 130)), 14), (255,), 22)
    roundness = (
        0.45 + 0.55 * cv2.blur(shape, (13, 13)) / 255 + 0.04 * noise(rng, shape.shape, 20, 20)
    )
    skin = filled(rng.normal(one_of(rng, _SKIN_COLOURS), 6), *shape.shape)
    return Cutout.of_object(lit(skin, roundness), shape)


def _stationery(rng: Generator) -> list[int]:
    return list(one_of(rng, _STATIONERY)) if rng.random() < 0.7 else any_colour(rng)


def _label(rng: Generator) -> Cutout:
    label = filled(_stationery(rng), int(rng.integers(35, 110)), 150)
    textures.write_lines(rng, label, int(rng.integers(14, 35)), [25, 25, 40])
    return Cutout.of_object(label)


def _writing(rng: Generator) -> Cutout:
    strokes = np.zeros((int(rng.integers(42, 90)), 150, 3), np.uint8)
    textures.write_lines(rng, strokes, 40, [255, 255, 255])
    ink = filled(rng.uniform(0, 140, 3), *strokes.shape[:2])
    return Cutout.of_object(ink, strokes[..., 0].copy())


def _ruler(rng: Generator) -> Cutout:
    height = int(rng.integers(20, 50))
    ruler, pitch = filled(_stationery(rng), height, 300), int(rng.integers(3, 8))
    ruler[: height // 4, ::pitch] = ruler[: height // 2, :: pitch * 5] = 20
    for number, x in enumerate(range(0, 300, pitch * 5)):
        cv2.putText(ruler, str(number), (x, height - 4), 0, 0.3, (20, 20, 20))
    return Cutout.of_object(ruler)


def _colour_card(rng: Generator) -> Cutout:
    rows, columns = one_of(rng, ((4, 6), (4, 6), (1, 6), (2, 5), (3, 4)))
    gap = int(rng.integers(0, 8))
    pitch = 24 + gap
    card = filled([one_of(rng, (15, 35, 240))] * 3, rows * pitch + gap, columns * pitch + gap)
    for row, column in np.ndindex(rows, columns):
        colour = rng.normal((85, 135, 65), 20) if rng.random() < 0.2 else any_colour(rng)
        card[gap + row * pitch :, gap + column * pitch :][:24, :24] = textures.as_pixels(colour)
    return Cutout.of_object(card)


def _square(rng: Generator) -> Cutout:
    colour = one_of(rng, ([10, 10, 10], [60, 130, 55], [200, 30, 30], any_colour(rng)))
    return Cutout.of_object(filled(rng.normal(colour, 12), 80, 80))


def _pen(rng: Generator) -> Cutout:
    sections = np.array([[_stationery(rng)] * 5 + [any_colour(rng)] * 2], np.uint8)
    pen = np.asarray(cv2.resize(sections, (240, 12), interpolation=cv2.INTER_NEAREST), np.uint8)
    return Cutout.of_object(lit(pen, np.tile(np.sin(np.linspace(0.5, 2.6, 12))[:, None], 240)))


def _coin(rng: Generator) -> Cutout:
    metal = filled(one_of(rng, ((175, 175, 175), (185, 155, 80), (160, 100, 65))), 80, 80)
    disc = np.zeros((80, 80), np.uint8)
    cv2.circle(disc, (40, 40), 38, (255,), cv2.FILLED, cv2.LINE_AA)
    return Cutout.of_object(lit(metal, 1 + 0.12 * noise(rng, disc.shape, 16, 16)), disc)


def _swatch(rng: Generator) -> Cutout:
    return Cutout.of_object(cloth(rng, int(rng.integers(70, 150)), 150))


def _shaped(rng: Generator, piece: Cutout) -> Cutout:
    """Give a piece a rounded outline, so that a pasted edge is no sign of a leaf."""
    rows, columns = np.mgrid[-1:1:40j, -1:1:40j]
    distance = np.hypot(rows, columns) + 0.12 * noise(rng, rows.shape, 5, 5)
    opacity = resize(textures.as_pixels((0.85 - distance) * 8000), *piece.leaves.shape[::-1])
    return Cutout.of_object(piece.pixels, opacity)
