"""Saves the pictures that come with results, never over another file."""

import os
from itertools import count
from pathlib import Path

from google.protobuf.message import Message

from leafscope.outputs import whole


class PictureFolder:
    """Mirrors the photos' folders, and keeps each photo's whole name: `a/b.png.overlay.jpg`."""

    def __init__(self, folder: Path, field: str, suffix: str, photos: list[str]) -> None:
        self._folder, self._field, self._suffix = folder, field, suffix
        self._root = os.path.commonpath([_absolute(photo).parent for photo in photos])
        self._saved: list[Path] = []

    def move_from(self, result: Message, photo: str) -> None:
        """Save the result's picture, if it has one, and take it out of the result."""
        if not result.HasField(self._field):
            return
        picture, stem = getattr(result, self._field), _absolute(photo).relative_to(self._root)
        for number in count(1):
            target = self._folder / f"{stem}{f'.{number}' * (number > 1)}{self._suffix}"
            if not target.exists() or target.read_bytes() == picture:
                break
        with whole(target) as draft:
            draft.write_bytes(picture)
        self._saved.append(target)
        result.ClearField(self._field)

    def summary(self) -> str:
        if len(self._saved) == 1:
            return f"wrote {self._saved[0]}"
        return f"{len(self._saved)} pictures in {self._folder}"


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would rename a linked photo.
