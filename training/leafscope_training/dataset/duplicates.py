"""Finds copies of a photo, even when resized, recompressed, brightened, turned or mirrored."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from leafscope.imaging import Pixels, resize

_SIDE = 48
_NEIGHBOURS = 10
_LEAST_CORRELATION = 0.8


def thumbnail(pixels: Pixels) -> NDArray[np.uint8]:
    """Shrink a photo to the small grey picture that `copies` compares."""
    return np.asarray(cv2.cvtColor(resize(pixels, _SIDE, _SIDE), cv2.COLOR_RGB2GRAY), np.uint8)


def copies(thumbnails: Sequence[NDArray[np.uint8]]) -> Iterator[tuple[int, int]]:
    """Yield the index pairs of thumbnails that are near-duplicates.

    For speed, each is compared in detail only with its nearest neighbours in low frequencies.
    """
    outlines = np.stack([_outline(each) for each in thumbnails])
    _, neighbours = KDTree(outlines).query(outlines, range(1, _NEIGHBOURS + 1), eps=1)
    for index, nearby in enumerate(neighbours):
        detail = _detail(thumbnails[index])
        turns = np.stack(
            [np.rot90(side, k).ravel() for side in (detail, detail.T) for k in range(4)]
        )
        for other in nearby[(nearby != index) & (nearby < len(thumbnails))]:
            if (turns @ _detail(thumbnails[other]).ravel()).max() >= _LEAST_CORRELATION:
                yield index, int(other)


def _outline(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Low frequencies, without the signs and the order that turning or mirroring changes."""
    spectrum = np.abs(cv2.dct(grey.astype(np.float32))[:6, :6])
    return _unit((spectrum + spectrum.T)[np.triu_indices(6)][1:])


def _detail(grey: NDArray[np.uint8]) -> NDArray[np.float32]:
    """Leaves on one card share their broad shape, so only fine texture tells them apart."""
    plane = grey.astype(np.float32)
    return _unit(np.tanh((plane - cv2.blur(plane, (3, 3))) / 6))


def _unit(values: NDArray[np.floating]) -> NDArray[np.float32]:
    return np.asarray(values / (np.linalg.norm(values) + 1e-6), np.float32)
