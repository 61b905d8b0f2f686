"""Cuts a leaf into square tiles for the segmenter, and joins the tiles' outputs again.

The leaf is first rotated to lie level in a rectangle, called its band, so that turning a photo
hardly changes what the network sees. A small leaf's band is one tile. A large one is cut into
overlapping tiles, and a long blade into strips, several of which are stacked in one tile.
"""

from dataclasses import dataclass
from typing import Any, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels, resize

_MOST_STRIPS = 6
_MOST_SQUEEZE = 1.7
_ENOUGH_DETAIL = 0.8
"""More tiles are used only while the band has fewer pixels than this for each of the photo's."""
_MARGIN = 0.06
"""The background that is shown around a leaf, as a share of the square root of the leaf's area."""


@dataclass(frozen=True)
class TileLayout:
    """How a band is cut: into `rows` by `columns` overlapping pieces, `strips` to a tile."""

    size: int
    """The pixels along each side of a tile."""
    strips: int = 1
    rows: int = 1
    columns: int = 1

    @classmethod
    def of(cls, size: int, tiles: int, aspect: float) -> Self:
        """The layout of so many tiles that least distorts a band `aspect` times as long as wide."""
        choices = [cls(size, n, 1, tiles * n) for n in range(1, _MOST_STRIPS + 1)]
        choices += [cls(size, 1, n, tiles // n) for n in range(2, tiles) if tiles % n == 0]
        return min(choices, key=lambda layout: layout.squeeze(aspect))

    @classmethod
    def fitting(cls, size: int, most_tiles: int, length: float, breadth: float) -> Self:
        """The layout with the fewest tiles that keeps the detail of a leaf of this many pixels."""
        chosen = cls.of(size, 1, length / breadth)
        for tiles in range(2, most_tiles + 1):
            if chosen.width * chosen.height >= _ENOUGH_DETAIL**2 * length * breadth:
                break
            closer = cls.of(size, tiles, length / breadth)
            if closer.squeeze(length / breadth) <= _MOST_SQUEEZE:
                chosen = closer
        return chosen

    @property
    def width(self) -> int:
        """The band's width in pixels."""
        return self.columns * (self.size - self._overlap) + self._overlap

    @property
    def height(self) -> int:
        """The band's height in pixels."""
        return self.rows * (self._piece_height - self._overlap) + self._overlap

    def squeeze(self, aspect: float) -> float:
        """The factor by which a band of this aspect ratio is distorted; 1 is not at all."""
        ratio = self.width / self.height / aspect
        return max(ratio, 1 / ratio)

    def cut(self, band: NDArray[Any]) -> NDArray[Any]:
        """Cut a band into a batch of tiles."""
        pieces = [
            band[top : top + self._piece_height, left : left + self.size]
            for top, left in self._corners
        ]
        tiles = np.reshape(pieces, (-1, self.strips * self._piece_height, *pieces[0].shape[1:]))
        # Where the strips do not divide the tile evenly, the last row is repeated.
        return tiles.take(np.arange(self.size), axis=1, mode="clip")

    def join(self, tiles: NDArray[Any]) -> NDArray[Any]:
        """Undo `cut`. Where two pieces overlap, each gives the half that is nearer its middle."""
        band = np.empty((self.height, self.width, *tiles.shape[3:]), tiles.dtype)
        height, trim = self._piece_height, self._overlap // 2
        for index, (top, left) in enumerate(self._corners):
            tile, strip = divmod(index, self.strips)
            piece = tiles[tile, strip * height : (strip + 1) * height]
            down, across = (trim if start else 0 for start in (top, left))
            band[top + down : top + height, left + across : left + self.size] = piece[
                down:, across:
            ]
        return band

    @property
    def _overlap(self) -> int:
        return self.size // 10

    @property
    def _piece_height(self) -> int:
        return self.size // self.strips

    @property
    def _corners(self) -> list[tuple[int, int]]:
        return [
            (row * (self._piece_height - self._overlap), column * (self.size - self._overlap))
            for row in range(self.rows)
            for column in range(self.columns)
        ]


@dataclass(frozen=True)
class RotatedBox:
    """A rectangle at any angle in a picture, which can be warped to a level band and back."""

    corners: NDArray[np.float64]
    """Three corners as (x, y): one, its neighbour along the length, and its other neighbour."""

    @classmethod
    def around(cls, mask: Mask) -> Self:
        """Fit the smallest rectangle, at any angle, around a non-empty mask, plus a margin."""
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        (x, y), (width, height), angle = cv2.minAreaRect(np.vstack(outlines))
        extra = 2 * _MARGIN * cv2.countNonZero(mask) ** 0.5 + 3
        corners = cv2.boxPoints(((x + 0.5, y + 0.5), (width + extra, height + extra), angle))
        return cls(np.asarray(corners[[1, 2, 0] if width >= height else [1, 0, 2]], np.float64))

    @property
    def sides(self) -> tuple[float, float]:
        """Its length and breadth in pixels."""
        length, breadth = np.linalg.norm(self.corners[1:] - self.corners[0], axis=1)
        return float(length), float(breadth)

    def pixels_in(self, pixels: Pixels, layout: TileLayout) -> Pixels:
        """Warp this part of a picture to the band. Beyond its edge, the picture is mirrored."""
        length, breadth = self.sides
        corners, shape = self.corners, np.array(pixels.shape[1::-1])
        # Warping skips pixels where it shrinks, so the picture is averaged down first.
        if (scale := max(layout.width / length, layout.height / breadth)) < _ENOUGH_DETAIL:
            smaller = np.ceil(shape * scale).astype(int)
            pixels, corners = resize(pixels, *smaller.tolist()), corners * smaller / shape
        size, warp = (layout.width, layout.height), _warp(corners, layout)
        return np.asarray(cv2.warpAffine(pixels, warp, size, borderMode=cv2.BORDER_REFLECT))

    def mask_in(self, mask: Mask, layout: TileLayout, border: int = cv2.BORDER_CONSTANT) -> Mask:
        """Warp this part of a mask to the band. By default it is zero beyond the mask's edge."""
        size, warp = (layout.width, layout.height), _warp(self.corners, layout)
        return np.asarray(cv2.warpAffine(mask, warp, size, None, cv2.INTER_NEAREST, border))

    def mask_from(self, band: Mask, layout: TileLayout, shape: tuple[int, ...]) -> Mask:
        """Lay a band's mask back on a picture of this shape, with zeros around it."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return np.asarray(
            cv2.warpAffine(band, _warp(self.corners, layout), shape[1::-1], None, flags)
        )


def _warp(corners: NDArray[np.float64], layout: TileLayout) -> NDArray[np.float64]:
    """The affine map from a picture's pixels to the band's."""
    band = np.array([(0, 0), (layout.width, 0), (0, layout.height)])
    # OpenCV puts a pixel's centre at whole numbers, and so a picture's corner at minus a half.
    source, target = (np.asarray(each - 0.5, np.float32) for each in (corners, band))
    return np.asarray(cv2.getAffineTransform(source, target), np.float64)
