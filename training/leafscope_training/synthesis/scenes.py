"""Replaces the background of a lab photo: finds its leaf by colour, and pastes it on another.

In the public photos the background gives away the source, so a network that only ever sees a leaf
on its own background learns the background.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging import Pixels, resize
from leafscope.imaging.pixels import Mask
from leafscope_training.synthesis.effects import (
    blend,
)

_RULE_SIDE = 112
_BLACK_LEVEL = 14
_PLAIN_COLOURS = np.array(
    [(0, 0, 0), (255, 255, 255), (0, 0, 255), (30, 70, 190), (70, 140, 215), (140, 140, 140)]
)
_SKIN_COLOURS = np.array([(230, 180, 160), (205, 145, 120), (160, 105, 80), (105, 70, 55)])
_SOIL_COLOURS = np.array([(110, 85, 60), (70, 55, 45), (150, 130, 105), (135, 85, 55)])


def leaf_mask_by_colour(pixels: Pixels) -> Mask | None:
    """Find the one leaf on a plain background by colour. Returns its mask, or None if unsure."""
    height, width = pixels.shape[:2]
    scale = _RULE_SIDE / max(height, width)
    small = resize(pixels, max(round(width * scale), 8), max(round(height * scale), 8))
    red, green, blue = cv2.split(cv2.GaussianBlur(small, (3, 3), 0.6).astype(np.float32))
    # Dividing by brightness gives a shadow the colour of the paper that it falls on.
    foliage = (green - blue + np.maximum(green - red, 0)) / (green + 40)
    if np.mean(foliage > 0.06) > 0.97:
        return np.ones((height, width), np.uint8)

    black = np.maximum(np.maximum(red, green), blue) < _BLACK_LEVEL
    if _rim(black).mean() > 0.3 and np.sum(foliage[~black] > 0.03) > 0.7 * np.sum(~black):
        leaf = _one_solid_region(~black)
    else:
        leaf = _leaf_on_paper(small, foliage)
    if leaf is None:
        return None
    smooth = cv2.resize(leaf * 255, (width, height), interpolation=cv2.INTER_LINEAR)
    # Above a half, so that no rim of the old background stays on the leaf.
    return (smooth > 200).astype(np.uint8)


def background(
    rng: np.random.Generator, height: int, width: int, photos: Sequence[Pixels]
) -> Pixels:
    """Make a random background: a colour, a gradient, soil, a hand, or part of one of `photos`."""
    kind = rng.random()
    if kind < 0.3 and len(photos):
        return _crop(rng, photos[int(rng.integers(len(photos)))], height, width)
    if kind < 0.42:
        return _soil(rng, height, width)
    if kind < 0.5:
        return _with_fingers(rng, background(rng, height, width, photos))
    colour = _PLAIN_COLOURS[rng.integers(len(_PLAIN_COLOURS))].astype(np.float64)
    if kind < 0.65:
        return np.full((height, width, 3), colour, np.uint8)
    if kind < 0.75:
        colour = rng.uniform(0, 255, 3)
        # A green card could not be told from a leaf that fills the frame.
        colour[1] = min(colour[1], colour[2] + 15)
    corners = (colour + rng.normal(0, 12, 3)) * rng.uniform(0.65, 1.1, (3, 3, 1))
    return _stretch(corners, height, width)


def paste(pixels: Pixels, mask: Mask, background: Pixels) -> Pixels:
    """Lay the pixels where `mask` is not zero over a background of the same size."""
    # A lens blurs every edge a little; a hard one would mark the photo as a collage.
    alpha = cv2.GaussianBlur((mask > 0).astype(np.float32), (3, 3), 0.6)
    return blend(pixels, background, np.asarray(alpha, np.float32))


def _leaf_on_paper(pixels: Pixels, foliage: NDArray[np.floating]) -> Mask | None:
    paper = float(np.percentile(_rim(foliage), 35))
    leaf_level = float(np.percentile(foliage, 98))
    if paper > 0.12 or leaf_level - paper < 0.12:
        return None
    candidate = foliage > paper + np.clip(0.3 * (leaf_level - paper), 0.07, 0.16)
    leaf = _one_solid_region(candidate)
    if leaf is None or _rim(leaf).mean() > 0.6:
        return None
    # A lesion on the margin is neither green nor paper, and would be cut off without this check.
    outside = cv2.dilate(leaf, np.ones((5, 5), np.uint8)) == 0
    warmth = (pixels[..., 0].astype(np.float32) - pixels[..., 2]) / (pixels[..., 0] + 40.0)
    strays = (warmth > np.median(_rim(warmth)) + 0.15) & outside
    return None if strays.sum() > 0.02 * leaf.sum() else leaf


def _one_solid_region(candidate: NDArray[np.bool_]) -> Mask | None:
    """Fill the largest region, unless the candidates are scattered or its outline is ragged."""
    contours, _ = cv2.findContours(
        candidate.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE
    )
    if not contours:
        return None
    outline = max(contours, key=cv2.contourArea)
    region = np.zeros(candidate.shape, np.uint8)
    cv2.drawContours(region, [outline], -1, (1,), cv2.FILLED)
    scattered = np.sum(candidate & (region == 0)) > 0.05 * region.sum()
    ragged = cv2.arcLength(outline, True) > 1.35 * cv2.arcLength(cv2.convexHull(outline), True)
    return None if scattered or ragged or region.mean() < 0.015 else region


def _rim(plane: NDArray[np.generic]) -> NDArray[np.float32]:
    return np.concatenate([plane[0], plane[-1], plane[:, 0], plane[:, -1]]).astype(np.float32)


def _crop(rng: np.random.Generator, photo: Pixels, height: int, width: int) -> Pixels:
    rows, columns = (max(round(side * rng.uniform(0.4, 1)), 1) for side in photo.shape[:2])
    top, left = rng.integers(photo.shape[0] - rows + 1), rng.integers(photo.shape[1] - columns + 1)
    return resize(photo[top : top + rows, left : left + columns], width, height)


def _soil(rng: np.random.Generator, height: int, width: int) -> Pixels:
    colour = _SOIL_COLOURS[rng.integers(len(_SOIL_COLOURS))] * rng.uniform(0.7, 1.3)
    clods, grains = (
        _stretch(colour * rng.normal(1, 0.3, (cells, cells, 1)), height, width)
        for cells in (rng.integers(5, 20), rng.integers(30, 80))
    )
    return np.asarray(cv2.addWeighted(clods, 0.5, grains, 0.5, 0), np.uint8)


def _with_fingers(rng: np.random.Generator, scene: Pixels) -> Pixels:
    height, width = scene.shape[:2]
    skin = _SKIN_COLOURS[rng.integers(len(_SKIN_COLOURS))] * rng.uniform(0.8, 1.1)
    thickness = max(height, width) * rng.uniform(0.1, 0.3)
    angle = rng.uniform(0, 2 * np.pi)
    along = np.array([np.cos(angle), np.sin(angle)])
    first_tip = rng.uniform(0.1, 0.9, 2) * (width, height)
    for finger in range(-2, 2):
        tip = first_tip + thickness * (finger * along[::-1] * (1, -1) + rng.normal(0, 0.5) * along)
        ends = [point.astype(int).tolist() for point in (tip, tip - along * (height + width))]
        for girth, light in ((1, 0.6), (0.85, 0.85), (0.55, 1)):
            cv2.line(scene, ends[0], ends[1], (skin * light).tolist(), int(thickness * girth) + 1)
    return np.asarray(cv2.blur(scene, (5, 5)), np.uint8)


def _stretch(colours: NDArray[np.floating], height: int, width: int) -> Pixels:
    grid = np.clip(colours, 0, 255).astype(np.uint8)
    return np.asarray(cv2.resize(grid, (width, height), interpolation=cv2.INTER_LINEAR), np.uint8)
