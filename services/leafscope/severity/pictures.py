"""Draws a photo's measured leaves: an overlay for people, and a mask for other programs."""

import io
from collections.abc import Sequence

import cv2
import numpy as np
from PIL import Image

from leafscope.domain.measurements import MeasuredLeaf
from leafscope.domain.tissues import Tissue
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Mask, Pixels, resize_mask, scale_to

MASK_SIDE = 4096
_SHEET_OVERLAY_SIDE = 2048
_LEAST_OVERLAY_SIDE = 512
# No leaf or lesion has these colours.
_PINK, _VIOLET, _CYAN, _WHITE = (255, 0, 200), (130, 70, 255), (0, 230, 255), (255, 255, 255)
_ORANGE = (255, 160, 0)
_TINTS = {Tissue.YELLOW: _VIOLET, Tissue.DEAD: _PINK, Tissue.COVERED: _PINK}
MASK_PALETTE = (0, 0, 0, 60, 160, 60, *_PINK)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def overlay_jpeg(
    photo: Photo, leaves: Sequence[MeasuredLeaf], squares: Sequence[Box] = ()
) -> bytes:
    """Draw the overlay: the photo with its background dimmed, leaves outlined and lesions tinted.

    Several leaves are numbered. A leaf that has no severity is outlined in white. `squares`, the
    reference squares that gave the scale, are framed in orange.
    """
    pixels = photo.cut(photo.frame, _SHEET_OVERLAY_SIDE) if leaves[1:] else photo.overview
    if max(pixels.shape[:2]) < _LEAST_OVERLAY_SIDE and leaves[1:]:
        pixels = scale_to(pixels, _LEAST_OVERLAY_SIDE)
    picture, thickness = pixels // 2, 1 + max(pixels.shape) // 1200
    for leaf in leaves:
        box, tissues = _fitted(leaf, photo.frame, frame_of(pixels.shape))
        part, original = picture[box.slices], pixels[box.slices]
        cv2.copyTo(original, tissues, part)
        _outline(part, tissues, _CYAN if leaf.severity else _WHITE, thickness)
        for kind, colour in _TINTS.items():
            region = tissues == kind
            part[region] = 0.75 * original[region] + 0.25 * np.array(colour)
            _outline(part, region.view(np.uint8), colour, thickness)
    for square in squares:
        box = square.mapped(photo.frame, frame_of(pixels.shape)).grown(2 * thickness)
        cv2.rectangle(picture, (box.left, box.top), (box.right, box.bottom), _ORANGE, 3 * thickness)
    if leaves[1:]:
        for leaf in leaves:
            _number(picture, leaf, photo.frame)
    return jpeg(picture)


def mask_png(photo: Box, leaves: Sequence[MeasuredLeaf]) -> bytes:
    """Draw the mask as a palette PNG: 0 is background, 1 healthy leaf and 2 lesion.

    Leaves that touch are kept a pixel apart, so that the mask alone still tells them apart.
    """
    mask = np.zeros(mask_size(photo)[::-1], np.uint8)
    for leaf in leaves:
        if leaf.severity:
            box, tissues = _fitted(leaf, photo, frame_of(mask.shape))
            around = box.grown(1).within(frame_of(mask.shape))
            taken = cv2.dilate(mask[around.slices], np.ones((3, 3), np.uint8))
            free = taken[box.mapped(around, frame_of(taken.shape)).slices] == 0
            mask[box.slices] += tissues.clip(0, Tissue.DEAD).astype(np.uint8) * free
    image, buffer = Image.fromarray(mask), io.BytesIO()
    image.putpalette(MASK_PALETTE)
    image.save(buffer, "PNG")
    return buffer.getvalue()


def mask_size(photo: Box) -> tuple[int, int]:
    """The width and height of a photo's mask file: the photo's own, up to `MASK_SIDE`."""
    scale = min(1, MASK_SIDE / max(photo.width, photo.height))
    return max(1, round(photo.width * scale)), max(1, round(photo.height * scale))


def _fitted(leaf: MeasuredLeaf, photo: Box, canvas: Box) -> tuple[Box, Mask]:
    """Where a leaf's cut-out lies on a canvas, and its tissue mask at that size."""
    box = leaf.placement.window.mapped(photo, canvas)
    return box, resize_mask(leaf.tissues, (box.height, box.width))


def _outline(picture: Pixels, region: Mask, colour: tuple[int, ...], thickness: int) -> None:
    contours, _ = cv2.findContours(region, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    cv2.drawContours(picture, contours, -1, colour, thickness)


def _number(picture: Pixels, leaf: MeasuredLeaf, photo: Box) -> None:
    """Write the number at the leaf's left end, where it hides little and is plainly that leaf's."""
    box, tissues = _fitted(leaf, photo, frame_of(picture.shape))
    if not len(columns := np.flatnonzero(tissues.any(axis=0))):
        return
    row = int(np.median(np.flatnonzero(tissues[:, columns[0]])))
    text, scale = str(leaf.placement.number), max(picture.shape) / 1500 + 0.15
    (width, height), _ = cv2.getTextSize(text, _FONT, scale, 2)
    left = max(box.left + int(columns[0]) - width, 3)
    baseline = int(np.clip(box.top + row + height // 2, height + 3, len(picture) - 4))
    corners = (left - 3, baseline - height - 3), (left + width + 3, baseline + 3)
    cv2.rectangle(picture, *corners, _CYAN, cv2.FILLED)
    cv2.putText(picture, text, (left, baseline), _FONT, scale, (0, 0, 0), 2, cv2.LINE_AA)
