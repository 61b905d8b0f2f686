"""Estimates from a photo's header what decoding it will take, and refuses what takes too much."""

import math
import os

from PIL.ExifTags import Base as Tag
from PIL.Image import DecompressionBombError
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.TiffImagePlugin import TiffImageFile

from leafscope.errors import InvalidInputError
from leafscope.photo_files import MAX_PIXELS

MAX_MEMORY = 1_500_000_000
"""The most bytes that decoding one photo may take, unless the caller sets a lower limit."""

# Pillow holds four bytes for a pixel, and as many again while it turns or converts the picture.
_PILLOW_BYTES = 8
# These codecs fill buffers of their own first.
_BYTES_A_PIXEL = {"HEIF": 9, "AVIF": 17, "WEBP": 19}
_TRANSPARENCY_BYTES = 4
_JPEG_REDUCTIONS = (1, 2, 4, 8)
_START_OF_SCAN = b"\xff\xda"


def affordable_reductions(image: ImageFile, name: str, memory_limit: int) -> dict[int, int]:
    """The factors by which the photo can be shrunk as it is decoded, each with its cost in bytes.

    Only a JPEG has any factor but 1. A photo that cannot be decoded within the limits is refused.
    Call it within `explaining_failures`, which words the refusal of too many pixels.
    """
    megapixels = f"{image.width * image.height / 1e6:.0f} megapixels"
    if image.width * image.height > MAX_PIXELS:
        raise DecompressionBombError(megapixels)
    costs = _jpeg_costs(image) if isinstance(image, JpegImageFile) else {1: _full_cost(image)}
    if (least := min(costs.values())) > memory_limit:
        raise InvalidInputError(
            f"{name} is too large: decoding its {megapixels} would take {least / 1e6:.0f} MB of "
            f"memory, over the limit of {memory_limit / 1e6:.0f} MB; save it smaller, or as a "
            "JPEG that is not progressive"
        )
    return {factor: cost for factor, cost in costs.items() if cost <= memory_limit}


def _full_cost(image: ImageFile) -> int:
    a_pixel = _BYTES_A_PIXEL.get(str(image.format), _PILLOW_BYTES)
    a_pixel += _TRANSPARENCY_BYTES * image.has_transparency_data
    cost = image.width * image.height * a_pixel
    if isinstance(image, TiffImageFile) and image.use_load_libtiff:
        # A compressed TIFF is unpacked a strip or a tile at a time, and one may hold everything.
        tags = image.tag_v2
        width = tags.get(Tag.TileWidth, tags[Tag.ImageWidth])
        rows = min(tags.get(Tag.RowsPerStrip, math.inf), tags[Tag.ImageLength])
        bits = max(tags.get(Tag.BitsPerSample, (1,))) * tags.get(Tag.SamplesPerPixel, 1)
        cost += int(width) * int(tags.get(Tag.TileLength, rows)) * int(bits) // 8
    return cost


def _jpeg_costs(image: JpegImageFile) -> dict[int, int]:
    pixels = image.width * image.height
    coefficients = 0
    if _has_several_scans(image):
        # The decoder must then hold two bytes for every sample, whatever the size that comes out.
        blocks = [across * down for _, across, down, _ in image.layer]
        coefficients = 2 * pixels * sum(blocks) // max(blocks)
    return {
        factor: coefficients + pixels * _PILLOW_BYTES // factor**2 for factor in _JPEG_REDUCTIONS
    }


def _has_several_scans(image: JpegImageFile) -> bool:
    """Whether it is progressive, or stores its colour channels one after another."""
    assert image.fp is not None
    # Pillow stops reading after the first scan's header, which lists the channels in that scan.
    length = 6 + 2 * image.layers
    of_every_channel = _START_OF_SCAN + bytes([0, length, image.layers])
    image.fp.seek(-length - len(_START_OF_SCAN), os.SEEK_CUR)
    header = image.fp.read(length + len(_START_OF_SCAN))
    return "progressive" in image.info or not header.startswith(of_every_channel)
