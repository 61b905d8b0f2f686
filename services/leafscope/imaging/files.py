"""Finds the photo files in folders."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

_OUR_PICTURES = (".overlay.jpg", ".occlusion.jpg", ".mask.png")
_PHOTO_NAME = re.compile(r"\.(jpe?g|jpe|jfif|mpo|png|hei[cf]|hif|avif|webp|tiff?|bmp)$")


class PhotoFinder:
    """Finds the photos in folders, and counts the other files that it passes over."""

    def __init__(self) -> None:
        self.skipped = 0
        self._visited: set[Path] = set()

    def find(self, path: str) -> Iterator[str]:
        """The photos under a folder, in order; any other path is given back to be tried."""
        try:
            entries = sorted(os.scandir(path), key=lambda entry: entry.name)
        except OSError:
            yield path
            return
        if (real := Path(path).resolve()) in self._visited:  # Links can form a loop.
            return
        self._visited.add(real)
        for entry in entries:
            name = entry.name.lower()
            is_photo = _PHOTO_NAME.search(name) and not name.endswith(_OUR_PICTURES)
            if not name.startswith(".") and (is_photo or os.path.isdir(entry)):  # noqa: PTH112
                yield from self.find(entry.path)
            else:
                self.skipped += 1
