"""Finds the solid squares on a plain background that could be a reference for the scale."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Pixels
from leafscope.leaves.thresholds import FinderThresholds

_Points = NDArray[np.float32]

_REACH = 5
"""How many pixels to either side of an edge are read to place it."""
_STEPS = np.linspace(-_REACH, _REACH, 4 * _REACH + 1, dtype=np.float32)
_ALONG = np.linspace(0.12, 0.88, 24, dtype=np.float32)
"""Where each side is read. Corners are left out, since scissors and blur round them."""


@dataclass(frozen=True)
class Square:
    """A square, with its corners placed to a fraction of a pixel."""

    corners: _Points

    @property
    def area(self) -> float:
        return float(cv2.contourArea(self.corners))

    @property
    def centre(self) -> _Points:
        return np.asarray(self.corners.mean(axis=0), np.float32)

    @property
    def box(self) -> Box:
        """Its upright bounding box."""
        left, top, width, height = cv2.boundingRect(self.corners)
        return Box(left, top, left + width, top + height)

    def holds(self, x: float, y: float) -> bool:
        """Whether a point lies inside the square."""
        return cv2.pointPolygonTest(self.corners, (float(x), float(y)), measureDist=False) >= 0


def find_squares(pixels: Pixels, limits: FinderThresholds) -> list[Square]:
    """Find the squares whose sides stand out from a uniform background, but not nested ones."""
    found = list[Square]()
    for corners in sorted(_candidates(pixels, limits), key=cv2.contourArea, reverse=True):
        if not any(each.holds(*corners.mean(axis=0)) for each in found):
            found.extend(filter(None, [_measured(pixels, corners, limits)]))
    return found


def _candidates(pixels: Pixels, limits: FinderThresholds) -> Iterator[_Points]:
    """The corners of each closed edge that is about square."""
    blurred = cv2.GaussianBlur(pixels, (3, 3), 0)
    edges = cv2.Canny(blurred, limits.square_contrast, 2 * limits.square_contrast)
    edges = cv2.dilate(edges, np.ones((3, 3), np.uint8))  # Closes gaps at the corners.
    least_area = limits.square_fill * limits.least_square_side**2
    for contour in cv2.findContours(edges, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        if (area := cv2.contourArea(contour)) < least_area:  # As nearly all of a leaf's edges are.
            continue
        centre, sides, angle = cv2.minAreaRect(contour)
        if (
            min(sides) >= limits.least_square_side
            and max(sides) <= limits.square_aspect * min(sides)
            and area >= limits.square_fill * math.prod(sides)
        ):
            yield np.asarray(cv2.boxPoints((centre, sides, angle)), np.float32)


def _measured(pixels: Pixels, corners: _Points, limits: FinderThresholds) -> Square | None:
    """Locate each side to a fraction of a pixel, or return None if one has too little contrast."""
    lines, backgrounds = [], []
    for start, end in zip(corners, np.roll(corners, -1, axis=0), strict=True):
        outward = (end - start)[::-1] * np.array([1, -1], np.float32) / np.linalg.norm(end - start)
        feet = start + _ALONG[:, None] * (end - start)
        places = (feet[:, None] + _STEPS[:, None] * outward).astype(np.float32)
        read = cv2.remap(pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        profiles = read.astype(np.float32)
        inner, background = profiles[:, :1], profiles[:, -1:]
        contrast = np.linalg.norm(inner - background, axis=2, keepdims=True)
        clear = contrast.ravel() >= limits.square_contrast
        if clear.mean() < 0.75:
            return None
        share = np.sum((profiles - background) * (inner - background) / (contrast**2 + 1), axis=2)
        offsets = np.trapezoid(share.clip(0, 1), _STEPS) - _REACH
        edge = (feet + offsets[:, None] * outward)[clear].astype(np.float32)
        dx, dy, x, y = cv2.fitLine(edge, cv2.DIST_L1, 0, 0.01, 0.01).ravel()
        lines.append(np.cross((x, y, 1), (x + dx, y + dy, 1)))
        backgrounds.append(np.median(background, axis=(0, 1)))
    if (
        np.linalg.norm(np.median(backgrounds, axis=0) - backgrounds, axis=1).max()
        > 2 * limits.square_contrast
    ):
        return None
    crossings = np.cross(lines, np.roll(lines, 1, axis=0))
    return Square((crossings[:, :2] / crossings[:, 2:]).astype(np.float32))


def stands_alone(square: Square, others: list[Square]) -> bool:
    """Whether no square of similar size lies close by, as one does on a colour card."""
    side = math.sqrt(square.area)
    return not any(
        other is not square
        and 0.5 < other.area / square.area < 2
        and np.linalg.norm(other.centre - square.centre) < 2.5 * side
        for other in others
    )
