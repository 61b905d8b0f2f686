"""Reframes lab leaves to test robustness: on a sheet, small in a frame, or in a screenshot.

A leaf keeps its size in pixels, so that its area can be compared with that when it is alone.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.detection.sources import Source
from leafscope_training.detection.textures import filled, write_lines
from leafscope_training.synthesis.scenes import paste

_PAPER = (236, 236, 232)


@dataclass(frozen=True)
class LoneLeaf:
    """A lab photo, and the mask of its leaf."""

    pixels: Pixels
    mask: Mask

    @property
    def side(self) -> int:
        return int(max(self.mask.shape))

    def on_paper(self) -> Pixels:
        """Paste the leaf alone on paper. Where the mask is wrong, this differs from its photo."""
        return paste(self.pixels, self.mask, filled(_PAPER, *self.mask.shape))

    def lay_in(self, background: Pixels, cell: Box) -> Pixels:
        """Paste the leaf in the middle of a cell of the background, and return the background."""
        height, width = self.mask.shape
        left, top = cell.left + (cell.width - width) // 2, cell.top + (cell.height - height) // 2
        part = Box(left, top, left + width, top + height).slices
        background[part] = paste(self.pixels, self.mask, background[part])
        return background


def lone_leaves(photos: Iterable[LabelledPhoto], count: int) -> list[LoneLeaf]:
    """Pick up to `count` lab photos whose leaf can be cut out whole, in a fixed random order."""
    lab = [photo for photo in photos if photo.setting == "lab" and not photo.is_other_crop]
    leaves = list[LoneLeaf]()
    for index in np.random.default_rng(0).permutation(len(lab)):
        source = Source(lab[index].path, lab[index].leaf_mask)
        pixels = source.pixels()
        mask = source.only_leaf(pixels)
        if mask is not None and np.concatenate([mask[[0, -1]], mask.T[[0, -1]]], 1).mean() < 0.05:
            leaves.append(LoneLeaf(pixels, mask))
        if len(leaves) == count:
            break
    return leaves


def sheet(leaves: Sequence[LoneLeaf], columns: int = 3) -> tuple[Pixels, list[Box]]:
    """Paste the leaves in rows on paper, and return the sheet and each leaf's cell."""
    side = max(leaf.side for leaf in leaves) + 24
    paper = filled(_PAPER, math.ceil(len(leaves) / columns) * side, columns * side)
    places = (divmod(index, columns) for index in range(len(leaves)))
    cells = [Box(x * side, y * side, (x + 1) * side, (y + 1) * side) for y, x in places]
    for leaf, cell in zip(leaves, cells, strict=True):
        leaf.lay_in(paper, cell)
    return paper, cells


def lies_in(box: Box, cell: Box) -> bool:
    """Whether the middle of a box is inside a cell."""
    x, y = box.left + box.width / 2, box.top + box.height / 2
    return cell.left <= x < cell.right and cell.top <= y < cell.bottom


def _small_in_frame(leaf: LoneLeaf) -> Pixels:
    side = leaf.side
    return leaf.lay_in(filled(_PAPER, 4 * side, 5 * side), Box(side, side, 3 * side, 4 * side))


def _beside_colour_card(leaf: LoneLeaf) -> Pixels:
    side, pitch = leaf.side, leaf.side // 7
    paper = filled(_PAPER, side, side + 5 * pitch)
    card = paper[pitch // 2 :, side + pitch // 2 :][: 6 * pitch + 4, : 4 * pitch + 4]
    card[:] = 25
    colours = np.random.default_rng(0).integers(20, 240, (6, 4, 3))
    for row, column in np.ndindex(6, 4):
        patch = card[4 + row * pitch :, 4 + column * pitch :][: pitch - 4, : pitch - 4]
        patch[:] = colours[row, column]
    return leaf.lay_in(paper, Box(0, 0, side, side))


def _on_cutting_mat(leaf: LoneLeaf) -> Pixels:
    side = round(1.3 * leaf.side)
    mat = filled((30, 110, 80), side, side)
    mat[:: side // 14] = mat[:, :: side // 14] = (200, 225, 205)
    return leaf.lay_in(mat, Box(0, 0, side, side))


def _in_screenshot(leaf: LoneLeaf) -> Pixels:
    height, width = leaf.mask.shape
    screen = filled((250, 250, 250), max(round(2.2 * width), height + width), width)
    write_lines(np.random.default_rng(0), screen[height + width // 2 :], width // 12, [40, 40, 40])
    cv2.rectangle(screen, (0, 0), (width, width // 5), (20, 110, 95), cv2.FILLED)
    screen[width // 2 :][:height] = leaf.on_paper()
    return screen


FRAMINGS: dict[str, Callable[[LoneLeaf], Pixels]] = {
    "small in the frame": _small_in_frame,
    "beside a colour card": _beside_colour_card,
    "on a cutting mat": _on_cutting_mat,
    "in a screenshot": _in_screenshot,
}
