"""What the network makes of one leaf, before any threshold decides what is a lesion."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Mask, Pixels, Plane
from leafscope.severity.tiling import RotatedBox, TileLayout


@dataclass(frozen=True)
class LeafScores:
    """All its arrays cover the band in which the network saw the leaf (see `tiles`)."""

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
    """The network's last hidden layer for each look, if its file gives that."""

    def features(self) -> list[Plane]:
        """One plane for each unit of that layer."""
        if self.feature_tiles is None:
            return []
        size = (self.layout.size,) * 2
        tiles = np.array([cv2.resize(each, size) for each in self.feature_tiles], np.float32)
        return list(np.moveaxis(self.layout.join(tiles), -1, 0))
