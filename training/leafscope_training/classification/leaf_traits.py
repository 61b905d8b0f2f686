"""Quick estimates of a leaf's colour, veins and lesions, which guide its augmentation."""

import cv2
import numpy as np

from leafscope.domain.leaves import Leaf
from leafscope.imaging.pixels import Mask
from leafscope.models.runtime import Floats

_GREEN_HUES = (108, 190)
"""In degrees, in the a*b* plane of CIELAB."""


def fills_the_frame(leaf: Leaf) -> bool:
    """Whether the photo is a close-up, whose outline is the frame's and not the leaf's."""
    return bool(leaf.mask.mean() > 0.85)


def median_colour(leaf: Leaf) -> Floats:
    """The median red, green and blue of the leaf."""
    return np.asarray(np.median(leaf.pixels[leaf.mask > 0][::7], axis=0))


def vein_angle(leaf: Leaf) -> float:
    """The direction, in degrees, along which the leaf's brightness changes least."""
    grey = cv2.GaussianBlur(leaf.pixels[..., 1].astype(np.float32), (0, 0), 1)
    down, across = np.gradient(grey)
    doubled = np.square(across + 1j * down)
    votes = doubled / (np.abs(doubled) + 4)
    return float(np.degrees(np.angle(votes[leaf.mask > 0].sum()) / 2) + 90)


def lesions_by_colour(leaf: Leaf) -> Mask:
    """Mark what is browner, greyer or darker than the leaf's own green, if it has one.

    This is far rougher than the segmenter, and a hundred times as quick.
    """
    lab = cv2.cvtColor(cv2.blur(leaf.pixels, (2, 2)), cv2.COLOR_RGB2LAB)
    lightness, a, b = cv2.split(lab)
    chroma, hue = cv2.cartToPolar(a - np.float32(128), b - np.float32(128), angleInDegrees=True)
    on_leaf = leaf.mask > 0
    own_hue, own_chroma = np.quantile(hue[on_leaf][::3], 0.6), np.median(chroma[on_leaf][::3])
    if not _GREEN_HUES[0] < own_hue < _GREEN_HUES[1] or own_chroma < 8:
        return np.zeros_like(leaf.mask)
    around = cv2.medianBlur(lightness, min(int(np.sqrt(on_leaf.sum()) * 0.05) * 2 + 3, 255))
    brown = (hue < own_hue - 11 - 60 / own_chroma) | (hue > 300)
    grey = (chroma < 0.5 * own_chroma) & (lightness < around)
    return np.asarray((brown | grey | (lightness < 0.72 * around)) & shrunk(leaf.mask, 2), np.uint8)


def grown(mask: Mask, radius: int) -> Mask:
    """Dilate a mask by a disc."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    return np.asarray(cv2.dilate(mask, disc), np.uint8)


def shrunk(mask: Mask, radius: int) -> Mask:
    """Erode a mask by a disc."""
    return 1 - grown(1 - mask, radius)
