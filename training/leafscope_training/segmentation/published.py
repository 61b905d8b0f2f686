"""Reads a dataset's mask files as the segmenter's labels."""

from pathlib import Path

import numpy as np
from PIL import Image

from leafscope.errors import SetupError
from leafscope.imaging.pixels import Mask, resize_mask
from leafscope_training.segmentation.labels import (
    FROM_PUBLISHED,
)


def published_labels(mask: Path, shape: tuple[int, ...]) -> Mask:
    """Read a mask of the severity dataset as partial labels, resized to `shape`."""
    indices = read_indices(mask, shape)
    if indices.ndim != 2 or indices.max() >= len(FROM_PUBLISHED):
        raise SetupError(
            f"{mask} is not a mask of indices; save it as a palette or grey PNG in which "
            "0 is background, 1 healthy leaf and 2 lesion"
        )
    return np.asarray(FROM_PUBLISHED[indices])


def read_indices(path: Path, shape: tuple[int, ...]) -> Mask:
    """Read a mask file's raw values, resized to `shape`."""
    with Image.open(path) as mask:
        return resize_mask(np.asarray(mask, np.uint8), shape)
