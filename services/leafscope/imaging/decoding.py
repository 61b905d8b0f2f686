"""Encoded bytes to upright sRGB pixels."""

import contextlib
import io
import math
from pathlib import Path

import numpy as np
import pi_heif
from PIL import Image, ImageCms, ImageOps, UnidentifiedImageError

from leafscope.errors import InvalidInputError
from leafscope.imaging.files import check_size, read_bytes
from leafscope.imaging.pixels import WORKING_SIDE, Pixels, shrink_to

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

MAX_PIXELS = 80_000_000
_FORMATS = ("JPEG", "PNG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP")
_SRGB = ImageCms.createProfile("sRGB")
# A JPEG decodes directly at 1/2, 1/4 or 1/8 scale; this lets 12 megapixels come out at 1/4.
_LEAST_DRAFT_SIDE = 768


def read(path: Path) -> Pixels:
    """Decode a photo file."""
    return decode(read_bytes(path, str(path)), str(path))


def decode(content: bytes, name: str = "the photo") -> Pixels:
    """Decode a photo, known by its content, to at most `WORKING_SIDE` pixels a side."""
    check_size(len(content), name)
    try:
        with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return shrink_to(np.asarray(_srgb(_upright(image))), WORKING_SIDE)
    except UnidentifiedImageError as error:
        raise InvalidInputError(
            f"{name} is not an image; send JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP"
        ) from error
    except Image.DecompressionBombError as error:
        raise InvalidInputError(
            f"{name} is too large: over the limit of {MAX_PIXELS // 10**6} megapixels; "
            "save it smaller"
        ) from error
    except Exception as error:  # Each codec fails on damaged bytes with exceptions of its own.
        raise InvalidInputError(
            f"{name} is cut short or damaged ({error}); copy or save it again"
        ) from error


def _upright(image: Image.Image) -> Image.Image:
    scale = min(1, _LEAST_DRAFT_SIDE / max(image.size))
    image.draft(None, (math.ceil(image.width * scale), math.ceil(image.height * scale)))
    image.load()
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _srgb(image: Image.Image) -> Image.Image:
    profile = image.info.get("icc_profile")
    if image.mode.startswith("I;16"):  # Pillow's own conversion clips these at 255.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        white = Image.new("RGBA", image.size, "white")
        image = Image.alpha_composite(white, image.convert("RGBA"))
    if image.mode not in ("RGB", "CMYK"):
        image = image.convert("RGB")
    if (factor := max(image.size) // WORKING_SIDE) > 1:
        image = image.reduce(factor)
    if profile:
        # Viewers ignore a profile that is broken or for another colour space, and so do we.
        with contextlib.suppress(ImageCms.PyCMSError):
            converted = ImageCms.profileToProfile(
                image, io.BytesIO(profile), _SRGB, outputMode="RGB"
            )
            image = converted or image
    return image if image.mode == "RGB" else image.convert("RGB")
