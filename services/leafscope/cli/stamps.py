"""File stamps (size, time and inode), which tell `--resume` if a photo changed or was renamed."""

from pathlib import Path

from leafscope.imaging.pages import Page


def stamp_of(photo: str | Page) -> str:
    """Make a photo's stamp from its file's size, time and inode. It is empty for a missing file.

    Two names with one stamp are one photo, renamed or reached by another path.
    """
    path, page = (photo.path, photo.number) if isinstance(photo, Page) else (photo, 0)
    try:
        status = Path(path).stat()
    except OSError:
        return ""
    return f"{status.st_size} {status.st_mtime_ns};{status.st_ino} {page}"


def is_unchanged(earlier: str, now: str) -> bool:
    """Whether two stamps have the same size and modification time.

    Inodes are ignored, since a memory card's change each time it is mounted.
    """
    return earlier.partition(";")[0] == now.partition(";")[0]
