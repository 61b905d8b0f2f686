"""Converts a caller's photo, given as a path, bytes, an image or an array, to request fields."""

import os
from pathlib import Path
from typing import Any, Protocol, runtime_checkable

from leafscope.config.extras import require_models
from leafscope.errors import InvalidInputError
from leafscope.photo_files import check_size, printable, read_bytes


class Picture(Protocol):
    """A Pillow image, or a NumPy array of uint8 in RGB order (not OpenCV's BGR)."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...


@runtime_checkable
class TiffPage(Protocol):
    """One page of a file that has several, as the command reads them."""

    @property
    def number(self) -> int: ...

    def content(self, name: str) -> bytes: ...


type PhotoInput = str | os.PathLike[str] | bytes | Picture | TiffPage
"""A file's path or content, a picture in memory, or one page of a TIFF. A picture keeps its full
size. It may have been resized, so it gets areas only from a scale that the caller gives."""


def name_of(photo: PhotoInput) -> str:
    """A photo's default `image_id`: its path, or "" if it is held in memory."""
    if isinstance(photo, str | os.PathLike):
        return printable(photo)
    return printable(str(photo)) if isinstance(photo, TiffPage) else ""


def image_fields(photo: PhotoInput, image_id: str = "") -> dict[str, Any]:
    """Read a photo into a request's `image` and `image_id` fields."""
    image_id = printable(image_id) or name_of(photo)
    return {"image": _image(photo, image_id or "the photo"), "image_id": image_id}


def _image(photo: PhotoInput, name: str) -> object:
    # An `Image` message would be one more copy of a file that may have hundreds of megabytes.
    if isinstance(photo, bytes | bytearray):
        check_size(len(photo), name)
        return {"content": bytes(photo)}
    if isinstance(photo, str | os.PathLike) and photo:
        return {"content": read_bytes(Path(photo), name)}
    if isinstance(photo, TiffPage):
        return {"content": photo.content(name)}
    if hasattr(type(photo), "__array_interface__"):  # Asking a Pillow image itself would copy it.
        require_models("sending an image or an array, and not a file's path or bytes,")
        from leafscope.messages.images import picture_message

        return picture_message(photo)
    raise InvalidInputError(f"{photo!r:.50} is no photo; give a path, bytes, an image or an array")
