"""Makes the finder's training scenes that are real photos, or parts of them."""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.domain.leaves import Outline
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Pixels, resize
from leafscope_training.detection import synthetic_leaves, textures
from leafscope_training.detection.canvas import SIDE, Canvas
from leafscope_training.detection.leaf_cutouts import field_leaf
from leafscope_training.detection.sources import Source, Sources, one_of
from leafscope_training.synthesis.scenes import leaf_mask_by_colour


def lab_photo(rng: Generator, sources: Sources) -> Canvas:
    source = one_of(rng, one_of(rng, sources.lab))
    pixels = source.pixels()
    leaf = source.only_leaf(pixels)
    if leaf is not None and rng.random() < 0.3:
        pixels = synthetic_leaves.aged(rng, pixels, leaf)
    canvas = Canvas(pixels, leaf, has_foliage=leaf is None)
    part = textures.random_box(rng, pixels.shape, 0.6)
    return _cropped(canvas, part) if rng.random() < 0.25 else canvas


def close_up(rng: Generator, sources: Sources) -> Canvas:
    """A leaf that fills the frame, or nearly."""
    if sources.huge_leaves and rng.random() < 0.4:
        pixels = one_of(rng, sources.huge_leaves).pixels()
        middle = pixels[frame_of(pixels.shape).grown(-min(pixels.shape[:2]) // 5).slices]
        return Canvas(middle, (middle.min(axis=2) < 240).astype(np.uint8))
    pixels, leaf = sources.lab_leaf(rng) if rng.random() < 0.5 else field_leaf(rng, sources)
    depth = cv2.distanceTransform(np.pad(leaf, 1), cv2.DIST_L2, 3)[1:-1, 1:-1]
    _, radius, _, (x, y) = cv2.minMaxLoc(depth)
    reach = max(round(radius * rng.uniform(0.65, 1.05)), 30)
    part = slice(max(y - reach, 0), y + reach), slice(max(x - reach, 0), x + reach)
    return Canvas(pixels[part], leaf[part])


def outlined_photo(rng: Generator, source: Source) -> Canvas:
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


def field_photo(rng: Generator, sources: Sources) -> Canvas:
    """A field photo whose leaves are unlabelled, unless it is one leaf cut out on white."""
    pixels = sources.field_photo(rng)
    if is_on_white(pixels):
        return Canvas(pixels, leaf_mask_by_colour(pixels), has_foliage=True)
    return Canvas(pixels, None, _in_field(pixels), has_foliage=True)


def non_leaf_photo(rng: Generator, sources: Sources) -> Canvas:
    pixels = textures.random_crop(rng, sources.non_leaf(rng), SIDE, SIDE, 0.5)
    if rng.random() < 0.2:  # Swapping red and green makes green animals and green soil.
        pixels = np.ascontiguousarray(pixels[..., [1, 0, 2]])
    return Canvas.empty(pixels)


def is_on_white(pixels: Pixels) -> bool:
    """Whether a photo's background was replaced by white."""
    return bool(np.mean(pixels.min(axis=2) > 240) > 0.2)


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


def _cropped(canvas: Canvas, box: Box) -> Canvas:
    part = box.slices
    leaves = None if canvas.leaves is None else canvas.leaves[part]
    return Canvas(canvas.pixels[part], leaves, canvas.in_field, canvas.has_foliage)
