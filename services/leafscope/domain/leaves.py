"""Leaves: as the finder outlines them, and as they are cut out to be classified and measured."""

from dataclasses import dataclass
from typing import Self

import cv2

from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask, Pixels


@dataclass(frozen=True)
class Outline:
    """Where one leaf lies in the picture that the finder was given."""

    box: Box
    mask: Mask
    """The size of `box`, with ones on the leaf."""

    @classmethod
    def of(cls, mask: Mask) -> Self:
        """The outline of the pixels that are not zero in a mask of the whole picture."""
        left, top, width, height = cv2.boundingRect(mask)
        box = Box(left, top, left + width, top + height)
        return cls(box, mask[box.slices].clip(0, 1))


@dataclass(frozen=True)
class Scene:
    """The leaf finder's result for one picture."""

    outlines: tuple[Outline, ...] = ()
    """One for each leaf, in any order."""
    cluttered: bool = False
    """True in a field, and False on a plain background or where one leaf fills the frame. With
    no outlines, True means foliage in which no single leaf can be told apart, and False no leaf."""
    square_areas: tuple[float, ...] = ()
    """In pixels, the area of each solid square that could be a reference for the scale."""
    square_boxes: tuple[Box, ...] = ()
    """The bounding box of each of those squares."""


@dataclass(frozen=True)
class Leaf:
    """One leaf, cut from its photo with a margin, at a resolution that suits the leaf."""

    pixels: Pixels
    """The leaf with its real surroundings, which may include parts of other leaves."""
    mask: Mask
    """The size of `pixels`, with ones on this leaf, as the finder outlined it."""


@dataclass(frozen=True)
class Specimen:
    """The classifier's input: a picture and, if one was found, the leaf in it."""

    frame: Pixels
    """The whole photo; or, for a leaf that is a small part of a plain sheet, its cut-out."""
    leaf: Leaf | None = None
    """The leaf to classify, or None if no single leaf was found or the finder did not run."""
    cluttered: bool = False
    """Whether the leaf's surroundings are evidence too, as they are in a field."""


@dataclass(frozen=True)
class Placement:
    """Where a leaf lies, in pixels of its photo at full size."""

    number: int
    """From 1, in reading order."""
    box: Box
    """The leaf's bounding box."""
    window: Box
    """What its cut-out shows: the box and a margin."""
