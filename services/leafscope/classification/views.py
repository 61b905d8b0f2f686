"""Prepares a network's square input images, called views, from a leaf or a whole photo."""

import cv2
import numpy as np

from leafscope.domain.leaves import Leaf, Specimen
from leafscope.imaging import Pixels, resize
from leafscope.imaging.pixels import Mask
from leafscope.models.manifest import Pass

BACKGROUND_GREY = 124
"""The grey level of the background on which a leaf is shown."""
_MARGIN = 0.03
_MOST_STRETCH = 1.4
_MOST_STRIPS = 5


def views_of(specimen: Specimen, network: Pass) -> list[Pixels]:
    """Make the views that a network takes: the leaf alone, the whole frame, or in a field both."""
    size, views = network.input_size, []
    if network.views == "leaf" and specimen.leaf is not None:
        views.append(leaf_view(specimen.leaf, size))
    if not views or specimen.cluttered:
        views.append(resize(specimen.frame, size, size))
    return views


def leaf_view(leaf: Leaf, size: int) -> Pixels:
    """Show the leaf alone on grey, so that its framing, scale, angle and background are gone."""
    return squared(on_grey(levelled(leaf)), size)


def levelled(leaf: Leaf, degrees: float | None = None) -> Leaf:
    """Rotate the leaf so that its long axis is horizontal, or by `degrees`, and crop to it."""
    outlines, _ = cv2.findContours(leaf.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    points = np.concatenate(outlines).astype(np.float32)
    if degrees is None:
        _, (width, height), degrees = cv2.minAreaRect(points)
        degrees += 90 * (height > width)
    turn = np.asarray(cv2.getRotationMatrix2D((0, 0), degrees, 1), np.float64)
    turned = cv2.transform(points, turn)[:, 0]
    turn[:, 2] -= turned.min(axis=0)
    shape = (np.ptp(turned, axis=0).round().astype(int) + 1).tolist()
    pixels = cv2.warpAffine(leaf.pixels, turn, shape, None, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
    mask = cv2.warpAffine(leaf.mask, turn, shape, None, cv2.INTER_NEAREST)
    return Leaf(np.asarray(pixels, np.uint8), np.asarray(mask, np.uint8))


def on_grey(leaf: Leaf) -> Pixels:
    """Replace all but the leaf with grey."""
    alpha = _inner_alpha(leaf.mask)
    ground = np.full_like(leaf.pixels, BACKGROUND_GREY)
    return np.asarray(cv2.blendLinear(leaf.pixels, ground, alpha, 1 - alpha), np.uint8)


def squared(level: Pixels, size: int) -> Pixels:
    """Fit a horizontal leaf into a square. A long blade is cut into strips, which are stacked.

    Shown whole, a blade twenty times as long as wide would be thinner than one of the encoder's
    patches.
    """
    height, length = level.shape[:2]
    strips = int(np.clip(round(np.sqrt(length / height / _MOST_STRETCH)), 1, _MOST_STRIPS))
    room = size - 2 * round(size * _MARGIN)
    shape = length / strips / (height * strips)
    width = max(1, round(room * min(1, shape * _MOST_STRETCH)))
    each_height = max(1, int(room * min(1, _MOST_STRETCH / shape) / strips))
    gap = each_height // 10 * (strips > 1)
    blade = resize(level, width * strips, each_height - gap)
    spaced = np.pad(blade, ((0, gap), (0, 0), (0, 0)), constant_values=BACKGROUND_GREY)
    stacked = np.vstack(np.hsplit(spaced, strips))
    view = np.full((size, size, 3), BACKGROUND_GREY, np.uint8)
    top, left = (size - len(stacked)) // 2, (size - width) // 2
    view[top : top + len(stacked), left : left + width] = stacked
    return view


def _inner_alpha(mask: Mask) -> np.ndarray:
    """An opacity that fades just inside the outline, where the background tints the pixels."""
    blurred = cv2.blur(mask.astype(np.float32), (3, 3))
    return np.asarray(np.clip(2 * blurred - 1, 0, 1))
