"""Converts a photo's colours to sRGB, by its ICC profile or else a HEIC's nclx tag."""

import contextlib
import io
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms
from pillow_heif import HeifColorPrimaries, HeifTransferCharacteristics

_SRGB = ImageCms.createProfile("sRGB")
# Red, green and blue as CIE x and y. All three spaces have the same white.
_SRGB_PRIMARIES = ((0.64, 0.33), (0.3, 0.6), (0.15, 0.06))
_WIDE_PRIMARIES = {
    HeifColorPrimaries.SMPTE_EG_432_1: ((0.68, 0.32), (0.265, 0.69), (0.15, 0.06)),  # Display P3
    HeifColorPrimaries.ITU_R_BT_2020_2_AND_2100_0: ((0.708, 0.292), (0.17, 0.797), (0.131, 0.046)),
}
_WHITE = (0.3127, 0.329)
_GAMMA = 2.2
_HDR_CURVES = (
    HeifTransferCharacteristics.ITU_R_BT_2100_0_PQ,
    HeifTransferCharacteristics.ITU_R_BT_2100_0_HLG,
)


class HdrError(ValueError):
    """The photo is HDR. It has no one rendering in sRGB, and would look washed out as it is."""


def in_srgb(image: Image.Image, info: Mapping[Any, Any]) -> Image.Image:
    """Convert an RGB or CMYK image to sRGB. `info` is the metadata of its file."""
    nclx = info.get("nclx_profile") or {}
    if nclx.get("transfer_characteristics") in _HDR_CURVES:
        raise HdrError("its colours are HDR")
    if profile := info.get("icc_profile"):
        # Viewers ignore a profile that is broken or for another colour space, and so do we.
        with contextlib.suppress(ImageCms.PyCMSError):
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), _SRGB, outputMode="RGB"
            )
            image = converted or image
    elif primaries := _WIDE_PRIMARIES.get(nclx.get("color_primaries", 0)):
        matrix = np.linalg.solve(_to_xyz(_SRGB_PRIMARIES), _to_xyz(primaries))
        light = (np.asarray(image) / np.float32(255)) ** _GAMMA @ matrix.T.astype(np.float32)
        image = Image.fromarray((255 * light.clip(0, 1) ** (1 / _GAMMA)).round().astype(np.uint8))
    return image if image.mode == "RGB" else image.convert("RGB")


def _to_xyz(primaries: tuple[tuple[float, float], ...]) -> NDArray[np.float64]:
    """The matrix from linear RGB, scaled so that equal parts of the three make white."""
    *columns, white = (np.array([x, y, 1 - x - y]) / y for x, y in (*primaries, _WHITE))
    matrix = np.column_stack(columns)
    return np.asarray(matrix * np.linalg.solve(matrix, white), np.float64)
