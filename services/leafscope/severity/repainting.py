"""Applies the strokes that a user painted on the web page to a leaf's tissue mask."""

import numpy as np

from leafscope.domain.tissues import Segmentation, Tissue
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import Mask, resize_mask


def repainted(segmentation: Segmentation, marks: Mask, window: Box, photo: Box) -> Segmentation:
    """Override a leaf's tissue mask with the user's marks. The leaf was cut from `window`.

    `marks` covers the whole photo, at any size. A stroke that runs off the leaf does not enlarge
    it, and a lesion that is marked as one keeps its kind.
    """
    before = segmentation.tissues
    painted = resize_mask(marks[window.mapped(photo, frame_of(marks.shape)).slices], before.shape)
    tissues = before.copy()
    tissues[(painted == Tissue.DEAD) & (before == Tissue.HEALTHY)] = Tissue.DEAD
    tissues[(painted == Tissue.HEALTHY) & (before != Tissue.BACKGROUND)] = Tissue.HEALTHY
    tissues[painted == Tissue.BACKGROUND] = Tissue.BACKGROUND
    # The segmenter's range is for its own percentage.
    return segmentation if np.array_equal(tissues, before) else Segmentation(tissues)
