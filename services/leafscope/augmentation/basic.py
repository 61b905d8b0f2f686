"""Basic augmentation: a random crop, flip, rotation, scale and PCA colour shift."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging import Pixels, resize

_GRID = 32
_LEAST_CONTRAST = 24
_TILT_DEGREES = 25
_ZOOMS = (0.85, 1.25)
_COLOUR_SPREAD = 0.2


class BasicTransforms:
    """Makes randomly transformed copies of one photo.

    Only plain background is ever cropped, so no lesion is lost.
    """

    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        thumbnail = resize(pixels, _GRID, _GRID)
        self._sides = np.array(pixels.shape[1::-1], float)
        self._subject = (_subject_outline(thumbnail) / _GRID - 0.5) * self._sides
        _, axes, variances = cv2.PCACompute2(thumbnail.reshape(-1, 3).astype(float), np.empty(0))
        self._colour_axes = np.sqrt(np.abs(variances)) * axes

    def draw(self, rng: np.random.Generator) -> tuple[Pixels, dict[str, float]]:
        """Make one transformed copy, and return it with the random values that were used."""
        quarters, flipped = int(rng.integers(4)), int(rng.integers(2))
        angle = 90 * quarters + rng.uniform(-_TILT_DEGREES, _TILT_DEGREES)
        frame = self._sides[::-1] if quarters % 2 else self._sides
        turn = cv2.getRotationMatrix2D((0, 0), angle, 1)[:, :2] * (1 - 2 * flipped, 1)
        turned = self._subject @ turn.T
        low, high = turned.min(axis=0), turned.max(axis=0)
        zoom = min(rng.uniform(*_ZOOMS), *(frame / (high - low)))
        room = np.minimum(frame - zoom * (high - low), frame / 4)
        shift = rng.uniform(-0.5, 0.5, 2) * room - zoom * (low + high) / 2

        offset = (frame - 1) / 2 + shift - zoom * turn @ (self._sides - 1) / 2
        # What lay outside the photo is filled with its mirror image, never with black.
        view = cv2.warpAffine(
            self._pixels,
            np.column_stack([zoom * turn, offset]),
            frame.astype(int).tolist(),
            borderMode=cv2.BORDER_REFLECT,
        )
        tint = (rng.normal(0, _COLOUR_SPREAD, 3) @ self._colour_axes).round()
        table = (np.arange(256)[None, :, None] + tint).clip(0, 255).astype(np.uint8)
        values = {"angle_degrees": angle, "flipped": flipped, "zoom": zoom}
        values |= zip(("shift_x", "shift_y", "red", "green", "blue"), (*shift, *tint), strict=True)
        return np.asarray(cv2.LUT(view, table), np.uint8), values


def _subject_outline(thumbnail: Pixels) -> NDArray[np.float64]:
    """The hull, with a margin, of whatever differs from the colour along the frame.

    With no plain, leafless background, that is the whole photo.
    """
    colours = thumbnail.astype(int)
    rim = np.concatenate([colours[0], colours[-1], colours[:, 0], colours[:, -1]])
    red, green, blue = paper = np.median(rim, axis=0)
    differs = np.abs(colours - paper).max(axis=2) > _LEAST_CONTRAST
    if min(green, (red + green) / 2) - blue > _LEAST_CONTRAST / 4 or differs.mean() < 0.01:
        differs[:] = True
    cells = cv2.convexHull(np.argwhere(differs)[:, ::-1].astype(np.int32))
    corners = np.asarray(cells) + np.array([(-1, -1), (-1, 2), (2, -1), (2, 2)])
    return np.asarray(corners.reshape(-1, 2).clip(0, _GRID), np.float64)
