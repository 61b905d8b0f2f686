"""Rectangles in a picture."""

import math
from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class Box:
    """A rectangle in whole pixels. `right` and `bottom` lie just outside it, as in a slice."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.bottom - self.top

    @property
    def slices(self) -> tuple[slice, slice]:
        """Its rows and columns, for indexing an array."""
        return slice(self.top, self.bottom), slice(self.left, self.right)

    def grown(self, margin: int) -> Self:
        """The box with `margin` more pixels on every side."""
        return type(self)(
            self.left - margin, self.top - margin, self.right + margin, self.bottom + margin
        )

    def within(self, limits: Box) -> Self:
        """The part that lies inside `limits`. It has no positive size if there is none."""
        return type(self)(
            max(self.left, limits.left),
            max(self.top, limits.top),
            min(self.right, limits.right),
            min(self.bottom, limits.bottom),
        )

    def mapped(self, source: Box, target: Box) -> Self:
        """Where the box lands when `source` is stretched onto `target`, rounded outwards."""

        def x(value: int) -> float:
            return target.left + (value - source.left) * target.width / source.width

        def y(value: int) -> float:
            return target.top + (value - source.top) * target.height / source.height

        return type(self)(
            math.floor(x(self.left)),
            math.floor(y(self.top)),
            math.ceil(x(self.right)),
            math.ceil(y(self.bottom)),
        )


def frame_of(shape: tuple[int, ...]) -> Box:
    """The box that covers a whole array of this shape."""
    return Box(0, 0, shape[1], shape[0])
