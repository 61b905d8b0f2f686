"""Recognises a photo's file format by its content, and explains why a file cannot be decoded."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

import pillow_heif
from PIL import Image
from PIL.AvifImagePlugin import AvifImageFile
from PIL.BmpImagePlugin import BmpImageFile
from PIL.ImageFile import ImageFile
from PIL.JpegImagePlugin import JpegImageFile
from PIL.PngImagePlugin import PngImageFile
from PIL.TiffImagePlugin import TiffImageFile
from PIL.WebPImagePlugin import WebPImageFile

from leafscope.errors import InvalidInputError
from leafscope.imaging.colour import HdrError
from leafscope.photo_files import MAX_PIXELS

pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)

_READERS = (
    JpegImageFile,
    PngImageFile,
    WebPImageFile,
    AvifImageFile,
    pillow_heif.HeifImageFile,
    TiffImageFile,
    BmpImageFile,
)
_SIGNATURE_BYTES = 16


def open_header(file: IO[bytes], name: str, frame: int = 0) -> ImageFile:
    """Read a photo's header, and leave its pixels to be decoded later.

    `frame` picks a later picture of a TIFF.
    """
    signature = file.read(_SIGNATURE_BYTES)
    file.seek(0)
    for reader in _READERS:
        accepts = Image.OPEN[str(reader.format)][1]
        if accepts and accepts(signature):
            image = reader(file)
            if frame:
                image.info.clear()  # Pillow would keep what only the first picture states.
                image.seek(frame)
            return image
    raise InvalidInputError(
        f"{name} is not an image; send JPEG, PNG, HEIC, AVIF, WebP, TIFF or BMP"
    )


@contextmanager
def explaining_failures(name: str) -> Iterator[None]:
    """Turn whatever a codec raises into an error that names the photo and says what to do."""
    try:
        yield
    except InvalidInputError:
        raise
    except Image.DecompressionBombError as error:
        raise InvalidInputError(f"{name} is too large: {_pixel_limit_advice()}") from error
    except MemoryError as error:
        raise InvalidInputError(
            f"{name} is too large to decode; save it with fewer megapixels, or as a JPEG"
        ) from error
    except HdrError as error:
        raise InvalidInputError(
            f"{name} has HDR colours (PQ or HLG); export it as an ordinary JPEG"
        ) from error
    except Exception as error:  # Each codec fails on damaged bytes with exceptions of its own.
        raise InvalidInputError(f"{name} is cut short or damaged; copy or save it again") from error


def _pixel_limit_advice() -> str:
    """Name the lower of Leafscope's limit and Pillow's, which the host program sets."""
    limit = min(MAX_PIXELS, 2 * (Image.MAX_IMAGE_PIXELS or MAX_PIXELS))
    raising = ", or raise PIL.Image.MAX_IMAGE_PIXELS" if limit < MAX_PIXELS else ""
    return f"it has over {limit // 10**6} megapixels; save it with fewer{raising}"
