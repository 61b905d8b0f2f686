"""The forms in which a caller may hold a photo."""

import os
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import PIL.Image

from leafscope.errors import InvalidInputError
from leafscope.imaging import Pixels
from leafscope.imaging.decoding import from_memory
from leafscope.imaging.files import check_size, printable, read_bytes
from leafscope.imaging.pages import Page
from leafscope.messages.images import raw_image

PhotoInput: TypeAlias = str | os.PathLike[str] | bytes | PIL.Image.Image | Pixels | Page
"""A file's path or content, a Pillow image, a uint8 array in RGB order (not OpenCV's BGR), or one
page of a TIFF. An image or an array keeps its full size. It may have been resized, so it gets areas
only from a scale that the caller gives."""


def name_of(photo: PhotoInput) -> str:
    """The photo's `image_id`. Only a path or a page has one."""
    if isinstance(photo, Page):
        return printable(str(photo))
    return printable(photo) if isinstance(photo, str | os.PathLike) else ""


def image_fields(photo: PhotoInput) -> dict[str, Any]:
    """A request's `image` and `image_id`."""
    if isinstance(photo, PIL.Image.Image | np.ndarray):
        return {"image": raw_image(from_memory(photo))}
    if isinstance(photo, bytes | bytearray):
        check_size(len(photo), "the photo")
        return {"image": {"content": bytes(photo)}}
    if not (name := name_of(photo)):
        raise InvalidInputError(
            f"{photo!r:.50} is no photo; give a path, bytes, an image or an array"
        )
    content = photo.content(name) if isinstance(photo, Page) else read_bytes(Path(photo), name)
    # An `Image` message here would be one more copy of a file that may have hundreds of megabytes.
    return {"image": {"content": content}, "image_id": name}
