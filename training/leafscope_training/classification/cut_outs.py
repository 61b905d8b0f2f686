"""Augments a cut-out leaf with random lighting, rotation, cropping and errors of outline."""

import cv2
import numpy as np

from leafscope.classification.views import levelled, on_grey, squared
from leafscope.domain.leaves import Leaf
from leafscope.imaging import Pixels
from leafscope_training.classification.camera import relit, through_lens
from leafscope_training.classification.leaf_traits import fills_the_frame, vein_angle

_MOST_COPIES = {"corn": 2.5, "rice": 6, "sugarcane": 2.5, "wheat": 4}
"""For each grass, how many close-ups laid end to end make a blade as people photograph it."""


def random_cut_out(leaf: Leaf, crop: str, size: int, rng: np.random.Generator) -> Pixels:
    """Make a randomly augmented view of a leaf, in the format of `leaf_view`."""
    leaf = _misoutlined(Leaf(through_lens(relit(leaf.pixels, rng), rng), leaf.mask), rng)
    if crop in _MOST_COPIES:
        level = _as_any_length_of_blade(leaf, crop, rng)
    else:
        level = on_grey(_part_of(levelled(leaf, rng.uniform(0, 360)), rng))
    level = np.ascontiguousarray(level[:: rng.choice([-1, 1]), :: rng.choice([-1, 1])])
    return squared(level, size)


def any_part_of(pixels: Pixels, rng: np.random.Generator) -> Leaf:
    """Cut a random polygon from a picture with no leaf, to imitate a false detection."""
    height, width = pixels.shape[:2]
    corners = (0.5 + rng.uniform(-0.5, 0.5, (12, 2)) * rng.uniform(0.4, 1, 2)) * (width, height)
    mask = np.zeros((height, width), np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(corners.astype(np.int32)), (1,))
    return Leaf(pixels, mask)


def _misoutlined(leaf: Leaf, rng: np.random.Generator) -> Leaf:
    """Sometimes dilate or erode the leaf's mask, to imitate the finder's errors."""
    if rng.random() > 0.35:
        return leaf
    reach = 1 + 2 * round(np.sqrt(leaf.mask.sum()) * rng.uniform(0.005, 0.025))
    change = cv2.dilate if rng.random() < 0.6 else cv2.erode
    mask = np.asarray(change(leaf.mask, np.ones((reach, reach), np.uint8)), np.uint8)
    return _if_most_is_left(leaf, mask)


def _part_of(leaf: Leaf, rng: np.random.Generator) -> Leaf:
    """Sometimes cut off a side or two, as a frame or another leaf does. Then level it again."""
    mask = leaf.mask.copy()
    if rng.random() < 0.35:
        rows, columns = (np.array(mask.shape) * rng.uniform(0, 0.3, 2)).astype(int)
        mask[:rows], mask[:, :columns] = 0, 0
    return levelled(_if_most_is_left(leaf, mask))


def _as_any_length_of_blade(leaf: Leaf, crop: str, rng: np.random.Generator) -> Pixels:
    """Lengthen a close-up of a grass blade by mirroring it, or shorten a whole blade.

    Each collection shows its own length of blade, which would otherwise give the label away.
    """
    fills = fills_the_frame(leaf)
    if fills and rng.random() < 0.25:
        return on_grey(levelled(leaf))
    leaf = levelled(leaf, vein_angle(leaf) if fills or _is_stubby(leaf) else None)
    height, length = leaf.mask.shape
    if length > 4 * height:
        kept = int(length * rng.uniform(0.5, 1))
        return on_grey(leaf)[:, :kept] if rng.random() < 0.3 else on_grey(leaf)
    if not fills and rng.random() < 0.4:
        return on_grey(leaf)
    # Keep the part where the blade has its full width, between two straight edges.
    rows = _fullest(leaf.mask.sum(axis=1), rng.uniform(0.55, 0.85))
    trim = int((rows.stop - rows.start) * rng.uniform(0.05, 0.2) * fills)
    rows = slice(rows.start + trim, rows.stop - trim)
    section = on_grey(leaf)[rows, _fullest(leaf.mask[rows].sum(axis=0), 0.9)]
    copies = _MOST_COPIES[crop] * rng.uniform(0.3, 1)
    extra = int(section.shape[1] * max(0, copies - 1))
    return np.pad(section, ((0, 0), (0, extra), (0, 0)), mode="symmetric")


def _fullest(counts: np.ndarray, share: float) -> slice:
    """From the first to the last count that reaches this share of the greatest."""
    full = np.flatnonzero(counts >= share * counts.max())
    return slice(int(full[0]), int(full[-1]) + 1)


def _is_stubby(leaf: Leaf) -> bool:
    sides = cv2.minAreaRect(cv2.findNonZero(leaf.mask))[1]
    return max(sides) < 1.8 * min(sides)


def _if_most_is_left(leaf: Leaf, mask: np.ndarray) -> Leaf:
    return Leaf(leaf.pixels, mask) if mask.sum() > 0.55 * leaf.mask.sum() else leaf
