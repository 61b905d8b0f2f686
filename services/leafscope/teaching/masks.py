"""Reads a mask file that a user painted, or edited from one that `--masks` wrote."""

from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from leafscope.domain.tissues import Tissue
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask, Pixels
from leafscope.severity.pictures import MASK_PALETTE, mask_size

MASK_SUFFIX = ".mask.png"
UNMARKED = 255
LESION = Tissue.DEAD
"""A mask has one value for every kind of lesion."""

_VALUES = (Tissue.BACKGROUND, Tissue.HEALTHY, LESION, UNMARKED)
_MASK_COLOURS = np.reshape(MASK_PALETTE, (-1, 3))
_MOST_UNKNOWN_SHARE = 0.05
"""Soft brushes blend colours along a stroke's edge. Such pixels count as unmarked."""
_WIDEST_BLEND = 7
"""In pixels. A patch of an unknown colour that is this wide was painted on purpose."""


def read_mask(path: Path, photo: Box) -> Mask:
    """Read a mask PNG as 0 (background), 1 (healthy), 2 (lesion) or `UNMARKED` for each pixel.

    `photo` is the frame of the upright photo. The mask must have that size, or the smaller one
    that `--masks` gives a large photo, and it is returned at its own size. In a mask saved in
    colour, black is background, green is healthy, and pink or red is lesion.
    """
    try:
        with Image.open(path, formats=("PNG",)) as image:
            _check_size(path, image.size, photo)
            stored = np.asarray(image)
            rgba = np.asarray(image.convert("RGBA"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise InvalidInputError(f"{path} cannot be read as a PNG; save the mask again") from error

    opaque = rgba[..., 3] >= 128
    by_colour = _by_colour(np.ascontiguousarray(rgba[..., :3]))
    values = stored if stored.ndim == 2 else stored[..., 0]
    is_grey = stored.ndim == 2 or bool(np.all(rgba[..., :1] == rgba[..., 1:3]))
    is_numbered = is_grey and np.isin(values[opaque], _VALUES).all()
    # An editor that saves a palette may renumber it, but then it keeps our colours.
    if is_numbered and not _has_our_colours(rgba[opaque][:, :3]):
        return np.where(opaque, values, UNMARKED).astype(np.uint8)
    # White is index 255 in some palettes, and the blank page in most editors.
    marked = opaque & (rgba[..., :3].min(axis=-1) < 235)
    if stored.ndim == 2 and not _has_our_colours(rgba[opaque & (stored == UNMARKED)][:, :3]):
        marked &= stored != UNMARKED
    unknown = marked & (by_colour == UNMARKED)
    if exceeds_brush_edges(unknown, marked):
        raise InvalidInputError(
            f"{path} has colours that mean nothing in a mask; paint healthy leaf green, lesions "
            "pink or red and background black, and leave the rest transparent"
        )
    return np.where(marked, by_colour, np.uint8(UNMARKED))


def exceeds_brush_edges(unclear: NDArray[np.bool_], painted: NDArray[np.bool_]) -> bool:
    """Whether more pixels are unclear than a soft brush leaves along the edges of its strokes."""
    has_patch = cv2.erode(unclear.view(np.uint8), np.ones((_WIDEST_BLEND,) * 2, np.uint8)).any()
    return bool(has_patch or unclear.sum() > _MOST_UNKNOWN_SHARE * painted.sum())


def _check_size(path: Path, size: tuple[int, int], photo: Box) -> None:
    written = mask_size(photo)
    if size not in (written, (photo.width, photo.height)):
        raise InvalidInputError(
            f"{path} is {size[0]} x {size[1]} pixels, but its photo needs a mask of {written[0]} x "
            f"{written[1]}; edit the mask that `--masks` writes, and do not crop or resize it"
        )


def _by_colour(pixels: Pixels) -> Mask:
    """The value that each colour stands for, or `UNMARKED` if it stands for none."""
    hue, saturation, value = cv2.split(cv2.cvtColor(pixels, cv2.COLOR_RGB2HSV))
    vivid = (saturation > 100) & (value > 90)
    meanings = {  # OpenCV's hues are in units of two degrees.
        Tissue.BACKGROUND: value < 40,
        Tissue.HEALTHY: vivid & (hue > 40) & (hue < 80),
        LESION: vivid & ((hue > 140) | (hue < 8)),
    }
    return np.select(list(meanings.values()), list(meanings), UNMARKED).astype(np.uint8)


def _has_our_colours(colours: Pixels) -> bool:
    """Whether a list of colours has the very green or pink that `--masks` paints with."""
    return any((colours == ours).all(axis=-1).any() for ours in _MASK_COLOURS[1:])
