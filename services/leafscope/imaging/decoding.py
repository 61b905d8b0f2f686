"""Decodes photo files to upright sRGB pixels, at no more detail than is asked for."""

import io
import threading
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, ImageOps
from PIL.ImageFile import ImageFile

from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.colour import in_srgb
from leafscope.imaging.costs import MAX_MEMORY, affordable_reductions
from leafscope.imaging.formats import explaining_failures, open_header
from leafscope.imaging.pages import page_frames
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import WORKING_SIDE, Pixels, shrink_to
from leafscope.imaging.resolution import scan_dpi
from leafscope.photo_files import check_size, read_bytes

# A JPEG decodes directly at 1/2, 1/4 or 1/8 of its size. Settling for this share of the side that
# was asked for lets the overview of 12 megapixels come out at 1/4.
_ENOUGH_OF_SIDE = 0.75
_SIDEWAYS_ORIENTATIONS = (5, 6, 7, 8)


def read(path: Path) -> Pixels:
    """Decode a photo file to at most `WORKING_SIDE` pixels a side."""
    return decode(read_bytes(path, str(path)), str(path))


def decode(content: bytes, name: str = "the photo", memory_limit: int = MAX_MEMORY) -> Pixels:
    """Decode a photo to at most `WORKING_SIDE` pixels a side."""
    return open_photo(content, name, memory_limit).overview


def open_photo(content: bytes, name: str = "the photo", memory_limit: int = MAX_MEMORY) -> Photo:
    """Decode a photo whose leaves are to be cut out. Its format is known by its content.

    Decoding takes at most `memory_limit` bytes beside the content, and the photo holds them until
    it is dropped. A JPEG that would need more gives less detail; any other file is refused.
    """
    with explaining_failures(name):
        decoder = _Decoder(content, name, memory_limit)
        overview = decoder.cut(decoder.frame, WORKING_SIDE)
        return Photo(decoder.frame, overview, decoder.cut, decoder.dpi)


def memory_needed(content: bytes, name: str = "the photo", memory_limit: int = MAX_MEMORY) -> int:
    """The most bytes that `open_photo` and its cuts will take, known from the header alone."""
    with explaining_failures(name):
        return max(affordable_reductions(_only_page(content, name), name, memory_limit).values())


def from_memory(picture: Image.Image | Pixels) -> Pixels:
    """The pixels of a Pillow image or an RGB array, at full size. It is left unchanged."""
    if isinstance(picture, Image.Image):
        try:
            return _srgb(ImageOps.exif_transpose(picture))
        except (OSError, ValueError) as error:
            raise InvalidInputError(f"the image cannot be read: {error}") from error
    if picture.dtype != np.uint8 or picture.shape[2:] not in ((3,), (4,)) or not picture.size:
        raise InvalidInputError(
            f"the array is {picture.dtype} of shape {picture.shape}; give uint8 RGB or RGBA of "
            "shape (height, width, channels)"
        )
    return picture if picture.shape[2] == 3 else _srgb(Image.fromarray(picture))


class _Decoder:
    """Decodes one photo at each size that a cut needs, once, and converts only what is cut."""

    def __init__(self, content: bytes, name: str, memory_limit: int) -> None:
        self._content, self._name = content, name
        self._decoded: dict[int, Image.Image] = {}
        self._decoding = threading.Lock()
        image = _only_page(content, name)
        self._reductions = sorted(affordable_reductions(image, name, memory_limit))
        self.dpi = scan_dpi(image)
        if image.format == "JPEG":
            sideways = image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS_ORIENTATIONS
            self.frame = Box(0, 0, *(image.size[::-1] if sideways else image.size))
        else:
            self._decoded[1] = _upright(image)
            self.frame = Box(0, 0, *self._decoded[1].size)

    def cut(self, box: Box, side: int) -> Pixels:
        """The pixels in a box, with a longer side of at most `side`."""
        longer = max(box.width, box.height)
        sharp_enough = [
            factor for factor in self._reductions if longer / factor >= side * _ENOUGH_OF_SIDE
        ]
        with explaining_failures(self._name):
            image = self._reduced_by(max(sharp_enough, default=self._reductions[0]))
            part = box.within(self.frame).mapped(self.frame, Box(0, 0, *image.size))
            if (part.width, part.height) != image.size:
                image = image.crop((part.left, part.top, part.right, part.bottom))
            return shrink_to(_srgb(image, max(image.size) // side), side)

    def _reduced_by(self, factor: int) -> Image.Image:
        with self._decoding:
            if factor not in self._decoded:
                image = open_header(io.BytesIO(self._content), self._name)
                image.draft(None, (max(1, image.width // factor), max(1, image.height // factor)))
                self._decoded[factor] = _upright(image)
            return self._decoded[factor]


def _only_page(content: bytes, name: str) -> ImageFile:
    check_size(len(content), name)
    first, *others = page_frames(io.BytesIO(content), name)
    if others:
        raise InvalidInputError(
            f"{name} has {len(others) + 1} pages, and a call takes one; send each page as a file "
            "of its own, or give the file to `leafscope diagnose` or `leafscope severity`"
        )
    return open_header(io.BytesIO(content), name, first)


def _upright(image: Image.Image) -> Image.Image:
    ImageOps.exif_transpose(image, in_place=True)
    return image


def _srgb(image: Image.Image, reduction: int = 1) -> Pixels:
    """Convert to sRGB on white. The colour profile, which is slow, is applied after reducing."""
    info = image.info
    if image.mode.startswith("I;16"):  # Pillow's own conversion clips these at 255.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "CMYK" if image.mode == "CMYK" else "RGB"
    if image.mode != mode:
        image = image.convert(mode)
    if reduction > 1:
        image = image.reduce(reduction)
    if mode == "RGBA":
        image = Image.alpha_composite(Image.new(mode, image.size, "white"), image).convert("RGB")
    return np.asarray(in_srgb(image, info))
