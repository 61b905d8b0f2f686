"""Lists and reads the pages of a TIFF file. Each is a photo of its own; a thumbnail is not."""

import io
import math
import os
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from PIL.ExifTags import Base as Tag
from PIL.TiffImagePlugin import PREFIXES, ImageFileDirectory_v2

from leafscope.errors import InvalidInputError
from leafscope.imaging.costs import MAX_MEMORY, affordable_reductions
from leafscope.imaging.formats import explaining_failures, open_header
from leafscope.imaging.resolution import scan_dpi

MAX_PAGES = 1000
_REDUCED_OR_MASK = 0b101  # Bits of NewSubfileType.
_REDUCED = 2  # A value of the older SubfileType.
_LONGEST_THUMBNAIL = 256
_BIG_TIFF = b"+"


@dataclass(frozen=True)
class Page:
    """One page of a TIFF file that has several."""

    path: str
    number: int
    """From 1, among the pages."""
    frame: int
    """From 0, among all the pictures in the file, thumbnails included."""

    def __str__(self) -> str:
        return f"{self.path}#{self.number}"

    def content(self, name: str) -> bytes:
        """The page as a TIFF file of its own. The rest of the file is not read."""
        with explaining_failures(name), Path(self.path).open("rb") as file:
            image = open_header(file, name, self.frame)
            affordable_reductions(image, name, MAX_MEMORY)
            dpi, single = scan_dpi(image), io.BytesIO()
            # A copy leaves behind the tags that describe how the page lay in its file.
            image.copy().save(single, "TIFF", compression="raw", dpi=dpi and (dpi, dpi))
            return single.getvalue()


def pages_of(path: str) -> list[str | Page]:
    """Each page of a file that has several, or the one page that `scan.tif#2` names.

    Any other path is given back to be tried whole.
    """
    file_path, _, number = path.rpartition("#")
    if file_path and number.isdecimal() and not os.path.lexists(path):
        return [page for page in _all_pages(file_path) if str(page) == path] or [path]
    return _all_pages(path)


def _all_pages(path: str) -> list[str | Page]:
    try:
        with explaining_failures(path):
            if Path(path).is_file():  # Opening a named pipe would wait for ever.
                with Path(path).open("rb") as file:
                    frames = page_frames(file, path)
                if len(frames) > 1:
                    return [Page(path, number, frame) for number, frame in enumerate(frames, 1)]
    except InvalidInputError:
        pass  # Decoding meets the same fault, and reports it as this photo's result.
    return [path]


def page_frames(file: IO[bytes], name: str) -> list[int]:
    """Which of a file's pictures are pages. Every format but TIFF has one page."""
    header = file.read(16)
    if not header.startswith(tuple(PREFIXES)):
        return [0]
    tags = ImageFileDirectory_v2(header if _BIG_TIFF in header[2:4] else header[:8])
    sizes, visited = {}, set[int]()
    while tags.next and tags.next not in visited:
        if len(visited) == MAX_PAGES:
            raise InvalidInputError(f"{name} has over {MAX_PAGES} pages; split it")
        visited.add(tags.next)
        file.seek(tags.next)
        tags.load(file)
        size = tags[Tag.ImageWidth], tags[Tag.ImageLength]
        is_copy = tags.get(Tag.NewSubfileType, 0) & _REDUCED_OR_MASK
        if not is_copy and tags.get(Tag.SubfileType) != _REDUCED:
            sizes[len(visited) - 1] = size
    if not sizes:
        raise InvalidInputError(
            f"{name} shows only a thumbnail, as a camera's raw file does; export it as a JPEG"
        )
    return [
        frame
        for frame, size in sizes.items()
        if not any(_is_thumbnail(size, sizes.get(other)) for other in (frame - 1, frame + 1))
    ]


def _is_thumbnail(size: tuple[int, int], neighbour: tuple[int, int] | None) -> bool:
    """Some programs do not mark a thumbnail. It is tiny, and shaped like the page beside it."""
    return (
        neighbour is not None
        and max(size) <= min(_LONGEST_THUMBNAIL, max(neighbour) / 3)
        and math.isclose(size[0] * neighbour[1], size[1] * neighbour[0], rel_tol=0.03)
    )
