"""Cuts the leaves that were found out of their photo, each at a resolution that suits it."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import cv2
import numpy as np

from leafscope.domain.leaves import Leaf, Outline, Placement, Scene, Specimen
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import WORKING_SIDE, Mask, Pixels
from leafscope.leaves.ordering import in_reading_order

_MARGIN_SHARE = 0.06
_LEAST_MARGIN = 3
# A leaf is shrunk until it covers this many pixels, or its cut-out fits these limits.
_LEAF_PIXELS = 320_000
_MOST_CUT_OUT_PIXELS = 2_500_000
_LONGEST_CUT_OUT = 2560
# A lone leaf whose box covers this much of the picture is classified with the whole picture.
_SUBJECT_SHARE = 0.25


@dataclass(frozen=True)
class CutLeaf:
    """A leaf, and where in its photo it was cut from."""

    leaf: Leaf
    placement: Placement


@dataclass(frozen=True)
class SearchedPhoto:
    """A photo, and the leaves that were found in it."""

    photo: Photo
    area: Box
    """The part of the photo that was searched."""
    picture: Pixels
    """That part, at the size that the finder was given."""
    scene: Scene
    """The finder's result, with its outlines in reading order."""

    @classmethod
    def search(
        cls, photo: Photo, find: Callable[[Pixels], Scene], region: Box | None = None
    ) -> Self:
        """Run a finder on the photo, or on the part of it that lies in `region`."""
        area = photo.area_in(region)
        picture = photo.overview if area == photo.frame else photo.cut(area, WORKING_SIDE)
        found = find(picture)
        outlines = tuple(in_reading_order(found.outlines))
        return cls(photo, area, picture, replace(found, outlines=outlines))

    @property
    def numbers(self) -> range:
        """The leaves' numbers, from 1."""
        return range(1, len(self.scene.outlines) + 1)

    def cut(self, number: int) -> CutLeaf:
        """Cut one leaf from the photo's own pixels, with a margin around it."""
        outline, working = self.scene.outlines[number - 1], frame_of(self.picture.shape)
        margin = _MARGIN_SHARE * math.sqrt(outline.box.width * outline.box.height)
        around = outline.box.grown(round(margin) + _LEAST_MARGIN).within(working)
        window = around.mapped(working, self.area)
        enlargement = min(
            math.sqrt(_LEAF_PIXELS / np.count_nonzero(outline.mask)),
            math.sqrt(_MOST_CUT_OUT_PIXELS / (around.width * around.height)),
        )
        side = min(round(enlargement * max(around.width, around.height)), _LONGEST_CUT_OUT)
        pixels = self.photo.cut(window, side)
        return CutLeaf(
            Leaf(pixels, self._mask_in(window, pixels, outline)),
            Placement(number, outline.box.mapped(working, self.area), window),
        )

    def specimen(self, cut: CutLeaf | None = None) -> Specimen:
        """Make the classifier's input for one leaf or, with no `cut`, for the whole picture."""
        if cut is None or self.scene.cluttered:
            return Specimen(self.picture, cut.leaf if cut else None, self.scene.cluttered)
        box = cut.placement.box
        share = box.width * box.height / (self.area.width * self.area.height)
        is_subject = len(self.numbers) == 1 and share >= _SUBJECT_SHARE
        return Specimen(self.picture if is_subject else cut.leaf.pixels, cut.leaf)

    def _mask_in(self, window: Box, pixels: Pixels, outline: Outline) -> Mask:
        """The finder's mask, moved and enlarged to fit the cut-out's pixels."""
        photo_per_picture = np.divide(
            (self.area.width, self.area.height), self.picture.shape[1::-1]
        )
        cut_per_photo = np.divide(pixels.shape[1::-1], (window.width, window.height))
        # Past the picture's edge the leaf is taken to go on, so that it does not fade there.
        padded = outline.box.grown(1).within(frame_of(self.picture.shape))
        mask = np.zeros((padded.height, padded.width), np.uint8)
        mask[outline.box.mapped(padded, frame_of(mask.shape)).slices] = outline.mask * np.uint8(255)
        corner = photo_per_picture * (padded.left, padded.top) + (self.area.left, self.area.top)
        scale = photo_per_picture * cut_per_photo
        # OpenCV puts pixels' centres at whole numbers, and so their corners at the halves.
        shift = (corner - (window.left, window.top)) * cut_per_photo + (scale - 1) / 2
        warp = np.column_stack([np.diag(scale), shift])
        smooth = cv2.warpAffine(mask, warp, pixels.shape[1::-1], borderMode=cv2.BORDER_REPLICATE)
        return np.asarray(smooth > 127).view(np.uint8)
