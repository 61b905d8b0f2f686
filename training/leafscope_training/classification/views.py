"""Augments a whole labelled photo with random backgrounds, framing, lighting and blur."""

from collections.abc import Sequence

import cv2
import numpy as np

from leafscope.imaging import Pixels, read, resize
from leafscope.imaging.pixels import Mask
from leafscope_training.classification.camera import relit, through_lens
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.synthesis.effects import randomly_turned
from leafscope_training.synthesis.scenes import background, leaf_mask_by_colour, paste

_NEW_BACKGROUND_SHARE = 0.5


def random_view(
    photo: LabelledPhoto, size: int, rng: np.random.Generator, scenery: Sequence[Pixels]
) -> Pixels:
    """Make a randomly augmented copy of a photo. `scenery` holds photos to use as backgrounds."""
    whole = read(photo.path)
    mask = _leaf_mask(photo, whole, rng) if rng.random() < _NEW_BACKGROUND_SHARE else None
    # A single leaf is barely cropped, since its only lesion may lie at the tip.
    zoom = 1 + abs(rng.normal(0, 0.3 if photo.setting == "field" else 0.1))
    # Zooming by resizing the original keeps small lesions as sharp as the photo has them.
    side = round(size * (zoom if mask is None else rng.uniform(0.7, 1.15)))
    framing = _framing(rng, side, size)
    pixels = relit(_warp(resize(whole, side, side), framing, size, cv2.BORDER_REFLECT), rng)
    if mask is not None:
        mask = _warp(resize(mask, side, side), framing, size, cv2.BORDER_CONSTANT)
        pixels = paste(pixels, mask, background(rng, size, size, scenery))
    return through_lens(pixels, rng)


def turned_view(photo: LabelledPhoto, rng: np.random.Generator) -> Pixels:
    """Rotate a photo by random right angles and mirror it, which keeps its finest texture."""
    return randomly_turned(rng, read(photo.path))[0]


def given_mask(photo: LabelledPhoto, pixels: Pixels) -> Mask | None:
    """The leaf mask that the dataset gives for the photo, at the size of `pixels`."""
    if photo.leaf_mask is None:
        return None
    return (resize(read(photo.leaf_mask), *pixels.shape[1::-1])[..., 0] > 127).astype(np.uint8)


def _leaf_mask(photo: LabelledPhoto, pixels: Pixels, rng: np.random.Generator) -> Mask | None:
    if photo.leaf_mask is not None:
        return given_mask(photo, pixels)
    mask = leaf_mask_by_colour(pixels)
    if mask is None or mask.mean() < 0.95:
        return mask
    if photo.setting != "lab":
        return None
    # A leaf that fills the frame is trimmed to a blade, so that it too is seen on backgrounds.
    height, width = mask.shape
    (top_left, bottom_left), margins = rng.integers(0, width // 4 + 1, (2, 2))
    top_right, bottom_right = width - margins
    outline = [(top_left, 0), (top_right, 0), (bottom_right, height), (bottom_left, height)]
    return np.asarray(
        cv2.fillPoly(np.zeros_like(mask), [np.array(outline, np.int32)], (1,)), np.uint8
    )


def _framing(rng: np.random.Generator, side: int, size: int) -> np.ndarray:
    """An affine map that turns, mirrors and shifts a square of `side` within one of `size`."""
    angle = np.radians(90 * rng.integers(4) + rng.normal(0, 8))
    stretch = np.exp(rng.normal(0, 0.1))
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    linear = turn @ np.diag([stretch * rng.choice([-1, 1]), 1 / stretch])
    centre = (size - 1) / 2 + rng.uniform(-0.5, 0.5, 2) * abs(side - size)
    return np.column_stack([linear, centre - linear @ np.full(2, (side - 1) / 2)])


def _warp(pixels: Pixels, framing: np.ndarray, size: int, border: int) -> Pixels:
    warped = cv2.warpAffine(pixels, framing, (size, size), None, cv2.INTER_CUBIC, border)
    return np.asarray(warped, np.uint8)
