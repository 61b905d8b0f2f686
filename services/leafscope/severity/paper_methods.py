"""The threshold methods of Sibiya et al. (2021): dark pixels count as lesion.

They take the whole photo, background included, as the leaf.
"""

import cv2
import numpy as np

from leafscope.domain.tissues import Tissue
from leafscope.imaging import Pixels
from leafscope.imaging.pixels import Mask

_PAPER_LEVEL = 127


def fixed_threshold(pixels: Pixels) -> Mask:
    """Mark grey levels up to 127 as lesion. This is what the paper actually does."""
    return _dark_as_lesion(pixels, cv2.THRESH_BINARY)


def otsu_threshold(pixels: Pixels) -> Mask:
    """Mark pixels darker than Otsu's threshold as lesion. This is the method the paper names."""
    return _dark_as_lesion(pixels, cv2.THRESH_OTSU)


def _dark_as_lesion(pixels: Pixels, kind: int) -> Mask:
    _, light = cv2.threshold(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), _PAPER_LEVEL, 1, kind)
    return np.where(light, np.uint8(Tissue.HEALTHY), np.uint8(Tissue.DEAD))
