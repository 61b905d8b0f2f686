"""Makes the finder's training scenes, real and synthetic, and sets the share of each kind."""

import math
from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.domain.leaves import Outline
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Mask, Pixels, resize
from leafscope_training.detection import backgrounds, layouts, props, synthetic_leaves, textures
from leafscope_training.detection.canvas import Canvas, Cutout, Shadow
from leafscope_training.detection.sources import Source, Sources, one_of
from leafscope_training.synthesis.effects import log_uniform
from leafscope_training.synthesis.scenes import background, leaf_mask_by_colour

_SIDE = 320
"""Scenes are composed with about so many pixels a side, and then reduced."""


def scene(rng: Generator, sources: Sources, index: int) -> Canvas:
    """Make a training scene of a random kind.

    Photos with true outlines are scarce, so every third scene is the next of those.
    """
    if index % 3 == 0:
        return _outlined_photo(rng, sources.outlined[index // 3 % len(sources.outlined)])
    shares = np.array(list(_PERCENT.values())) / sum(_PERCENT.values())
    return list(_PERCENT)[rng.choice(len(shares), p=shares)](rng, sources)


def _lab_photo(rng: Generator, sources: Sources) -> Canvas:
    source = one_of(rng, one_of(rng, sources.lab))
    pixels = source.pixels()
    leaf = source.only_leaf(pixels)
    if leaf is not None and rng.random() < 0.3:
        pixels = synthetic_leaves.aged(rng, pixels, leaf)
    canvas = Canvas(pixels, leaf, has_foliage=leaf is None)
    part = textures.random_box(rng, pixels.shape, 0.6)
    return _cropped(canvas, part) if rng.random() < 0.25 else canvas


def _close_up(rng: Generator, sources: Sources) -> Canvas:
    """A leaf that fills the frame, or nearly."""
    if sources.huge_leaves and rng.random() < 0.4:
        pixels = one_of(rng, sources.huge_leaves).pixels()
        middle = pixels[frame_of(pixels.shape).grown(-min(pixels.shape[:2]) // 5).slices]
        return Canvas(middle, (middle.min(axis=2) < 240).astype(np.uint8))
    pixels, leaf = sources.lab_leaf(rng) if rng.random() < 0.5 else _field_leaf(rng, sources)
    depth = cv2.distanceTransform(np.pad(leaf, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    _, radius, _, (x, y) = cv2.minMaxLoc(depth)
    reach = max(round(radius * rng.uniform(0.65, 1.05)), 30)
    part = slice(max(y - reach, 0), y + reach), slice(max(x - reach, 0), x + reach)
    return Canvas(pixels[part], leaf[part])


def _outlined_photo(rng: Generator, source: Source) -> Canvas:
    """A photo with its true outlines. Only its main leaves have them, and only those count."""
    pixels = source.pixels()
    leaves = source.numbers(pixels)
    canvas = Canvas(pixels, leaves, _in_field(pixels), has_foliage=True)
    kind = rng.random()
    if kind < 0.3 and leaves.mean() < 0.3:  # As a zoom window shows it.
        box = Outline.of(leaves).box
        around = box.grown(round(max(box.width, box.height) * rng.uniform(0.15, 0.5)))
        return _cropped(canvas, around.within(frame_of(leaves.shape)))
    return _cropped(canvas, textures.random_box(rng, leaves.shape, 0.65)) if kind < 0.65 else canvas


def _field_photo(rng: Generator, sources: Sources) -> Canvas:
    """A field photo whose leaves are unlabelled, unless it is one leaf cut out on white."""
    pixels = sources.field_photo(rng)
    if np.mean(pixels.min(axis=2) > 240) > 0.2:
        return Canvas(pixels, leaf_mask_by_colour(pixels), has_foliage=True)
    return Canvas(pixels, None, _in_field(pixels), has_foliage=True)


def _in_field(pixels: Pixels) -> bool | None:
    """True if a photo has a busy background, or else None, which the loss ignores.

    Collections of field photos hold some on plain backgrounds too.
    """
    edges = cv2.Canny(resize(pixels, 128, 128), 40, 80)
    leaf = leaf_mask_by_colour(pixels)
    if leaf is None or leaf.all():
        return True
    around = cv2.dilate(resize(leaf, 128, 128), np.ones((7, 7), np.uint8)) == 0
    return True if np.count_nonzero(edges[around]) > 0.08 * around.sum() else None


def _canopy(rng: Generator, sources: Sources) -> Canvas:
    if sources.whole_plants and rng.random() < 0.5:
        canvas = Canvas.empty(one_of(rng, sources.whole_plants).pixels())
    else:
        canvas = Canvas.empty(_thicket(rng, sources))
    canvas.in_field = canvas.has_foliage = True
    return canvas


def _leaf_in_clutter(rng: Generator, sources: Sources) -> Canvas:
    """A leaf pasted on foliage. It stands in for crops with no field outlines, mostly grasses."""
    if sources.whole_plants and rng.random() < 0.4:
        behind = textures.random_crop(
            rng, one_of(rng, sources.whole_plants).pixels(), _SIDE, _SIDE, 0.4
        )
    else:
        behind = _thicket(rng, sources)
    canvas = Canvas.empty(np.asarray(cv2.GaussianBlur(behind, (0, 0), log_uniform(rng, 0.3, 4))))
    canvas.in_field = canvas.has_foliage = True
    leaf = _leaf(rng, sources)
    if rng.random() < 0.65:
        length, width = rng.uniform(1.1, 1.8) * _SIDE, log_uniform(rng, 0.08, 0.5) * _SIDE
        leaf = synthetic_leaves.blade(rng, synthetic_leaves.lengthwise(leaf), length, width)
    else:
        leaf = leaf.scaled_to(rng.uniform(0.4, 0.9) * _SIDE)
    if rng.random() < 0.3:
        hand = props.hand(rng).scaled_to(_SIDE * 1.2).turned(rng.uniform(0, 360))
        canvas.lay(hand, *rng.uniform(0.2, 0.8, 2) * _SIDE)
    canvas.lay(leaf.turned(rng.uniform(0, 360)), *rng.normal(0.5, 0.07, 2) * _SIDE)
    return canvas


def _sheet(rng: Generator, sources: Sources) -> Canvas:
    count = 1 if rng.random() < 0.2 else round(log_uniform(rng, 2, one_of(rng, (6, 16, 110))))
    fill = log_uniform(rng, 0.06, 0.9) if count == 1 else rng.uniform(0.5, 1.05)
    length = max(_SIDE * fill / math.sqrt(count), 14)
    canvas = _blank_sheet(rng, sources, length)
    _add_props(rng, sources, canvas, one_of(rng, (0, 0, 1, 2, 4)))
    kinds = [_leaf(rng, sources) for _ in range(min(count, int(rng.integers(1, 6))))]
    spread = one_of(rng, (0.08, 0.15, 0.4))
    leaves = [
        _posed(rng, one_of(rng, kinds), length * rng.lognormal(0, spread)) for _ in range(count)
    ]
    arrange = one_of(rng, (layouts.scatter, layouts.in_rows, layouts.huddle))
    (layouts.scatter if count == 1 else arrange)(rng, canvas, leaves)
    return canvas


def _zoom_window(rng: Generator, sources: Sources) -> Canvas:
    """A part of a sheet, as the finder sees it when it zooms in on one leaf or a few that touch."""
    length = _SIDE * rng.uniform(0.35, 0.85)
    canvas = _blank_sheet(rng, sources, length)
    kinds = [_leaf(rng, sources) for _ in range(rng.integers(1, 3))]
    count = one_of(rng, (1, 2, 2, 3, 4, 6))
    leaves = [_posed(rng, one_of(rng, kinds), length * rng.uniform(0.7, 1.1)) for _ in range(count)]
    layouts.huddle(rng, canvas, leaves, gap=one_of(rng, (0, 0, 0, 50)))
    _add_props(rng, sources, canvas, one_of(rng, (0, 0, 1, 3)))
    return canvas


def _sheet_of_blades(rng: Generator, sources: Sources) -> Canvas:
    width = log_uniform(rng, *one_of(rng, ((3, 8), (5, 20), (8, 22), (10, 40), (30, 220))))
    length = min(width * log_uniform(rng, 10, 80), _SIDE * (0.95 if width < 6 else 2))
    canvas = _blank_sheet(rng, sources, width * 2)
    _add_props(rng, sources, canvas, one_of(rng, (0, 1, 2)))
    kinds = [synthetic_leaves.lengthwise(_leaf(rng, sources)) for _ in range(rng.integers(1, 4))]
    angle = rng.uniform(0, 180) if rng.random() < 0.3 else 90.0 * rng.integers(2)
    blades = [
        synthetic_leaves.blade(
            rng, one_of(rng, kinds), length * rng.uniform(0.7, 1.1), width * rng.uniform(0.7, 1.3)
        ).turned(angle + rng.normal(0, 2.5))
        for _ in range(rng.integers(1, min(14, 2 + int(170 // width))))
    ]
    layouts.huddle(rng, canvas, blades, width * one_of(rng, (0.2, 1, 3, 5)), angle + 90)
    if rng.random() < 0.25:
        tape = props.tape(rng).resized(_SIDE, rng.uniform(8, 30)).turned(angle + 90)
        clear = Cutout.of_object(tape.pixels, np.minimum(tape.opacity, 90))
        canvas.shadow = Shadow()
        canvas.lay(clear, *rng.uniform(0.1, 0.9, 2) * _SIDE)
    return canvas


def _collage(rng: Generator, sources: Sources) -> Canvas:
    """Whole photos on a page, as in a screenshot or a figure."""
    count = one_of(rng, (1, 1, 1, 2, 3, 6, 12))
    canvas = _blank_sheet(rng, sources, 0)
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


def _drawing(rng: Generator, sources: Sources) -> Canvas:
    count = one_of(rng, (1, 1, 2, 3, 6))
    canvas = _blank_sheet(rng, sources, 0)
    if rng.random() < 0.5:
        canvas.pixels[:] = textures.as_pixels(rng.uniform(215, 260) + rng.normal(0, 4, 3))
    length = _SIDE * rng.uniform(0.4, 0.9) / math.sqrt(count)
    one_of(rng, (layouts.in_rows, layouts.huddle))(
        rng, canvas, [_drawn_leaf(rng, length) for _ in range(count)]
    )
    return canvas


def _non_leaf_photo(rng: Generator, sources: Sources) -> Canvas:
    pixels = textures.random_crop(rng, sources.non_leaf(rng), _SIDE, _SIDE, 0.5)
    if rng.random() < 0.2:  # Swapping red and green makes green animals and green soil.
        pixels = np.ascontiguousarray(pixels[..., [1, 0, 2]])
    return Canvas.empty(pixels)


def _sheet_without_leaves(rng: Generator, sources: Sources) -> Canvas:
    if rng.random() < 0.25:
        return Canvas.empty(backgrounds.cloth(rng, _SIDE, _SIDE))
    canvas = _blank_sheet(rng, sources, 100)
    _add_props(rng, sources, canvas, one_of(rng, (0, 1, 1, 2, 5)), largest=1)
    return canvas


def _blank_sheet(rng: Generator, sources: Sources, object_size: float) -> Canvas:
    stretch = math.sqrt(one_of(rng, (1, 1, 1.33, 1.41, 1.5, 2)))
    height, width = round(_SIDE / stretch), round(_SIDE * stretch)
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
        prop = props.prop(rng, sources).scaled_to(_SIDE * largest * log_uniform(rng, 0.2, 1))
        layouts.scatter(rng, canvas, [prop.turned(angle)])


def _leaf(rng: Generator, sources: Sources) -> Cutout:
    """Cut out a random leaf, avoiding one that fills its photo and would be only a rectangle."""
    if rng.random() < 0.05:
        return synthetic_leaves.drawn_leaf(rng)
    for _ in range(5):
        pixels, leaf = sources.lab_leaf(rng) if rng.random() < 0.85 else _field_leaf(rng, sources)
        if leaf.mean() < 0.75:
            break
    return Cutout.of_leaf(pixels, leaf)


def _field_leaf(rng: Generator, sources: Sources) -> tuple[Pixels, Mask]:
    source = one_of(rng, sources.outlined)
    pixels = source.pixels()
    numbers = source.numbers(pixels)
    largest = np.bincount(numbers.ravel())[1:].argmax() + 1
    return pixels, (numbers == largest).astype(np.uint8)


def _posed(rng: Generator, leaf: Cutout, length: float) -> Cutout:
    height, width = np.array(leaf.leaves.shape) * min(length, 1.2 * _SIDE) / max(leaf.leaves.shape)
    narrowing = rng.uniform(0.25, 0.7) if rng.random() < 0.15 else 1
    leaf = leaf.resized(width * narrowing, height)
    return synthetic_leaves.varied(rng, leaf).turned(rng.uniform(0, 360))


def _drawn_leaf(rng: Generator, length: float) -> Cutout:
    return synthetic_leaves.drawn_leaf(rng).scaled_to(length).turned(rng.uniform(0, 360))


def _thicket(rng: Generator, sources: Sources) -> Pixels:
    """Many small, overlapping parts of field photos, so that no leaf stands out."""
    photos = [sources.field_photo(rng) for _ in range(3)]
    canvas = Canvas.empty(textures.random_crop(rng, photos[0], _SIDE, _SIDE, 0.5))
    cells = int(rng.integers(4, 7))
    side = round(1.7 * _SIDE / cells)
    fading = textures.as_pixels(1500 * np.outer(np.hanning(side), np.hanning(side)) - 150)
    for row, column in rng.permutation(list(np.ndindex(cells, cells))):
        patch = Cutout.of_object(
            textures.random_crop(rng, one_of(rng, photos), side, side, 0.6), fading
        )
        x, y = (column + 0.5) * _SIDE / cells, (row + 0.5) * _SIDE / cells
        canvas.lay(patch.turned(rng.uniform(0, 360)), x, y)
    return canvas.pixels


def _cropped(canvas: Canvas, box: Box) -> Canvas:
    part = box.slices
    leaves = None if canvas.leaves is None else canvas.leaves[part]
    return Canvas(canvas.pixels[part], leaves, canvas.in_field, canvas.has_foliage)


_PERCENT: dict[Callable[[Generator, Sources], Canvas], float] = {
    _sheet: 18,
    _lab_photo: 14,
    _zoom_window: 16,
    _sheet_of_blades: 17,
    _non_leaf_photo: 7,
    _sheet_without_leaves: 5,
    _leaf_in_clutter: 6,
    _collage: 4,
    _field_photo: 4,
    _close_up: 4,
    _canopy: 3,
    _drawing: 3,
}
