"""Composes synthetic scenes by pasting cut-outs on a background, and tracks each leaf's mask."""

from dataclasses import dataclass, field
from typing import Self

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.domain.leaves import Outline
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Mask, Pixels, resize
from leafscope_training.synthesis.effects import blend, lit

SIDE = 320
"""Scenes are composed with about so many pixels a side, and then reduced."""


@dataclass(frozen=True)
class Cutout:
    """A leaf or another object with an opacity mask, to be pasted on a background."""

    pixels: Pixels
    opacity: Mask
    """From 0 to 255."""
    leaves: Mask
    """An instance mask, which numbers its leaves from one."""

    @classmethod
    def of_leaf(cls, pixels: Pixels, mask: Mask) -> Self:
        part = Outline.of(mask).box.slices
        return cls(pixels[part], mask[part] * np.uint8(255), mask[part])

    @classmethod
    def of_object(cls, pixels: Pixels, opacity: Mask | None = None) -> Self:
        nothing = np.zeros(pixels.shape[:2], np.uint8)
        return cls(pixels, nothing + np.uint8(255) if opacity is None else opacity, nothing)

    def resized(self, width: float, height: float) -> Self:
        size = max(round(width), 2), max(round(height), 2)
        leaves = cv2.resize(self.leaves, size, interpolation=cv2.INTER_NEAREST_EXACT)
        return type(self)(
            resize(self.pixels, *size), resize(self.opacity, *size), np.asarray(leaves)
        )

    def scaled_to(self, length: float) -> Self:
        height, width = self.leaves.shape
        scale = length / max(height, width)
        return self.resized(width * scale, height * scale)

    def turned(self, degrees: float) -> Self:
        """Rotate it anticlockwise, and trim it to what is not transparent."""
        height, width = self.leaves.shape
        side = int(np.hypot(height, width)) + 4
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
        turn[:, 2] += (side - width) // 2, (side - height) // 2
        opacity = cv2.warpAffine(self.opacity, turn, (side, side))
        left, top, width, height = cv2.boundingRect(opacity)
        turn[:, 2] -= left, top
        size = max(width, 1), max(height, 1)
        return type(self)(
            np.asarray(cv2.warpAffine(self.pixels, turn, size, borderMode=cv2.BORDER_REPLICATE)),
            np.asarray(opacity[top : top + size[1], left : left + size[0]]),
            np.asarray(cv2.warpAffine(self.leaves, turn, size, flags=cv2.INTER_NEAREST)),
        )


@dataclass(frozen=True)
class Shadow:
    """The shadow that everything in one scene casts. Lengths are in pixels."""

    depth: float = 0
    right: float = 0
    down: float = 0
    softness: float = 1

    @classmethod
    def random(cls, rng: Generator, object_size: float) -> Self:
        if rng.random() < 0.35:
            return cls()
        right, down = rng.normal(0, object_size * rng.uniform(0.01, 0.07), 2)
        return cls(rng.uniform(0.15, 0.92), right, down, 1 + object_size * 0.1 * rng.random() ** 2)


@dataclass
class Canvas:
    """A scene's picture with its ground truth for the finder. None stands for not known."""

    pixels: Pixels
    leaves: Mask | None
    """An instance mask, which numbers the leaves from one."""
    in_field: bool | None = False
    has_foliage: bool = False
    """True where it shows a plant, even if no leaf is numbered."""
    shadow: Shadow = Shadow()
    _covered: Mask = field(init=False)

    def __post_init__(self) -> None:
        self._covered = np.zeros(self.pixels.shape[:2], np.uint8)

    @classmethod
    def empty(cls, background: Pixels) -> Self:
        return cls(background, np.zeros(background.shape[:2], np.uint8))

    def overlap(self, cutout: Cutout, x: float, y: float) -> float:
        """The share of a cut-out, centred on (x, y), that would lie on earlier ones."""
        here, part = self._boxes(cutout, x, y)
        if min(here.width, here.height) <= 0:
            return 0
        shared = cv2.bitwise_and(self._covered[here.slices], cutout.opacity[part.slices])
        return cv2.countNonZero(shared) / max(cv2.countNonZero(cutout.opacity), 1)

    def lay(self, cutout: Cutout, x: float, y: float) -> None:
        """Paste a cut-out, centred on (x, y). A translucent one hides no leaf."""
        here, part = self._boxes(cutout, x, y)
        if min(here.width, here.height) <= 0:
            return
        if self.shadow.depth:
            self._cast_shadow(cutout, x + self.shadow.right, y + self.shadow.down)
        opacity = cutout.opacity[part.slices]
        under = self.pixels[here.slices]
        under[:] = blend(cutout.pixels[part.slices], under, opacity / np.float32(255))
        self._covered[here.slices][opacity > 127] = 255
        if self.leaves is not None:
            new, shown = cutout.leaves[part.slices], opacity > 127
            numbers = np.where(new, new + self.leaves.max(), 0)
            self.leaves[here.slices][shown] = numbers[shown]

    def _cast_shadow(self, cutout: Cutout, x: float, y: float) -> None:
        reach = int(self.shadow.softness)
        here, part = self._boxes(cutout, x, y, reach)
        if min(here.width, here.height) > 0:
            shade = cv2.blur(np.pad(cutout.opacity, reach), (reach + 1, reach + 1))[part.slices]
            light = 1 - shade * np.float32(self.shadow.depth / 255)
            self.pixels[here.slices] = lit(self.pixels[here.slices], light)

    def _boxes(self, cutout: Cutout, x: float, y: float, margin: int = 0) -> tuple[Box, Box]:
        """What a cut-out covers of the canvas, and which part of the cut-out that is."""
        height, width = cutout.leaves.shape
        left, top = round(x - width / 2), round(y - height / 2)
        whole = Box(left, top, left + width, top + height).grown(margin)
        here = whole.within(frame_of(self.pixels.shape))
        return here, here.mapped(whole, Box(0, 0, whole.width, whole.height))
