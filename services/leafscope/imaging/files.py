"""Photo files as they lie on disk or travel in a request, before decoding."""

from pathlib import Path

from leafscope.errors import InvalidInputError

MAX_BYTES = 100_000_000


def check_size(size: int, name: str) -> None:
    """Refuse a file that is empty or past the limit."""
    if size == 0:
        raise InvalidInputError(f"{name} is empty; send the photo's bytes")
    if size > MAX_BYTES:
        raise InvalidInputError(
            f"{name} is too large: {size / 1e6:.1f} MB, over the limit of "
            f"{MAX_BYTES / 1e6:.0f} MB; save it smaller or as a JPEG"
        )


def read_bytes(path: Path, name: str) -> bytes:
    """A photo file's content, with its size checked before it is read."""
    try:
        check_size(path.stat().st_size, name)
        return path.read_bytes()
    except OSError as error:
        raise InvalidInputError(f"{name} cannot be read: {error.strerror}") from error
