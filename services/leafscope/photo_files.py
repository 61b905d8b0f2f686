"""Reads a photo's file within the size limit, and names it in valid text."""

import os
from pathlib import Path

from leafscope.errors import InvalidInputError

MAX_BYTES = 500_000_000
"""The largest photo file. An uncompressed A4 scan at 1200 dpi has 418 MB."""

MAX_PIXELS = 400_000_000
"""The largest photo. Even a JPEG that is decoded at an eighth of its size is read to its end."""


def printable(path: str | os.PathLike[str]) -> str:
    """A path as valid text; the file system allows names that are not."""
    return os.fsencode(path).decode(errors="backslashreplace")


def check_size(size: int, name: str, limit: int = MAX_BYTES) -> None:
    """Refuse a file that is empty or past the limit."""
    if size == 0:
        raise InvalidInputError(f"{name} is empty; copy or save it again")
    if size > limit:
        raise InvalidInputError(
            f"{name} is too large: {size / 1e6:.1f} MB, over the limit of "
            f"{limit / 1e6:.0f} MB; save it smaller or as a JPEG"
        )


def read_bytes(path: Path, name: str) -> bytes:
    """A photo file's content, with its size checked before it is read."""
    try:
        check_size(path.stat().st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"{name} cannot be read: {error.strerror}") from error
