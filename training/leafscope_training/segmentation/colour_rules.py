"""Makes pseudo-labels for a leaf's pixels by colour, leaving doubtful pixels unlabelled.

The rules compare each pixel with the leaf's own green. They show the network the real symptoms of
many crops for which nobody has published masks.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.segmentation.labels import (
    ANY_LEAF,
    ANY_LESION,
    COVERED,
    DEAD,
    HEALTHY_TISSUE,
    YELLOW,
    grown,
)

# Hue angles in CIELAB, in degrees: leaves lie from 110 to 160, yellow near 95 and brown under 80.
_LEAST_GREEN_HUE = 112
_GREENEST_LESION_HUE = 108
_YELLOW_HUE, _BROWN_HUE = 92, 80


def label_symptoms(pixels: Pixels, leaf: Mask) -> Mask:
    """Label pixels with the leaf's own green as healthy, and browner or yellower ones as lesion."""
    light, chroma, hue = _lch(pixels)
    labels = np.full(leaf.shape, ANY_LEAF)
    # The rim is browner than the blade even on a healthy leaf.
    inside = grown(leaf, -2)
    coloured = inside & (chroma > 7)
    if not coloured.any():
        return labels
    greenest = float(np.percentile(hue[coloured], 80))
    own_hue = max(greenest, _LEAST_GREEN_HUE)
    green = coloured & (hue > max(min(own_hue - 7, 122), 110))
    own_light, own_chroma = (
        (np.median(light[green]), np.median(chroma[green])) if green.any() else (45, 30)
    )
    # Grey, black and powdery lesions keep the leaf's hue, but are darker, paler or duller.
    labels[green & (np.abs(light - own_light) < 20) & (chroma > 0.6 * own_chroma)] = HEALTHY_TISSUE

    # A tinted photo can make a whole leaf olive, and a highlight mirrors a blue or violet sky.
    brown = (hue < np.clip(greenest - 17, 88, 100)) & (hue > 5) & (chroma > 7) & (light > 10)
    chlorotic = (hue < min(own_hue - 11, _GREENEST_LESION_HUE)) & (light > own_light + 7)
    chlorotic &= chroma > max(1.05 * own_chroma, 28)
    lesions = inside & (brown | chlorotic)
    labels[lesions] = lesion_kinds(pixels)[lesions]
    return labels


def label_mildew(pixels: Pixels, leaf: Mask) -> Mask:
    """Label a mildewed leaf's pixels: covered where they are much paler than its clearest part."""
    labels = np.full(leaf.shape, HEALTHY_TISSUE | COVERED)
    if not (inside := grown(leaf, -3)).any():
        return labels
    red, green, blue = cv2.split(cv2.GaussianBlur(pixels, (0, 0), 1.2).astype(np.float32))
    # A white film adds to all three channels, and is plainest in the one that a leaf has least of.
    film = np.minimum(red, blue) / np.median(green[inside])
    film -= np.percentile(film[inside], 25)
    labels[inside & (film < 0.07)] = HEALTHY_TISSUE
    labels[inside & (film > 0.17) & (blue > 0.72 * green)] = COVERED
    labels[red > green] = ANY_LEAF
    return labels


def lesion_kinds(pixels: Pixels) -> Mask:
    """Guess each pixel's kind of lesion by colour: dead, yellow, or undecided."""
    light, chroma, hue = _lch(pixels)
    kinds = np.where(chroma > 15, DEAD | YELLOW, ANY_LESION)
    kinds[(hue > _YELLOW_HUE) & (hue < _LEAST_GREEN_HUE) & (chroma > 30) & (light > 45)] = YELLOW
    kinds[(hue < _BROWN_HUE) | (light < 30) | ((chroma < 25) & (hue < _YELLOW_HUE))] = DEAD
    return kinds


def is_green(pixels: Pixels) -> NDArray[np.bool_]:
    """Return a mask of the pixels that are plainly green."""
    _, chroma, hue = _lch(pixels)
    return (hue > _LEAST_GREEN_HUE) & (hue < 170) & (chroma > 14)


def _lch(pixels: Pixels) -> tuple[NDArray[np.float32], ...]:
    """CIELAB lightness, chroma, and hue from -90 (blue) through 0 (red) to 270 degrees."""
    smooth = cv2.GaussianBlur(pixels, (3, 3), 0.6).astype(np.float32) / 255
    light, a, b = cv2.split(cv2.cvtColor(smooth, cv2.COLOR_RGB2Lab))
    chroma, hue = cv2.cartToPolar(a, b, angleInDegrees=True)
    hue[hue > 270] -= 360
    return tuple(np.asarray(plane, np.float32) for plane in (light, chroma, hue))
