"""The segmenter's per-pixel scores for one leaf, before thresholds turn them into a mask."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels, Plane
from leafscope.severity.tiling import RotatedBox, TileLayout


@dataclass(frozen=True)
class LeafScores:
    """One leaf's per-pixel scores. Each array covers the leaf's band (see `tiling.py`)."""

    region: RotatedBox
    layout: TileLayout
    pixels: Pixels
    blade: Mask
    """Ones on the leaf, without its stalk and holes."""
    log_odds: Plane
    """For lesion against healthy."""
    kinds: Mask
    """The `Tissue` that each pixel would be if it were lesion."""
    feature_tiles: NDArray[np.floating] | None
    """The network's last hidden layer for each tile, if its file gives that."""

    def features(self) -> list[Plane]:
        """The network's last hidden layer, as one plane of the band's size for each unit."""
        if self.feature_tiles is None:
            return []
        size = (self.layout.size,) * 2
        tiles = np.array([cv2.resize(each, size) for each in self.feature_tiles], np.float32)
        return list(np.moveaxis(self.layout.join(tiles), -1, 0))
