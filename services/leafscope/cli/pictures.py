"""Saves the pictures that come with results, never over a photo or over one another."""

import os
from pathlib import Path

from google.protobuf.message import Message

from leafscope.errors import SetupError
from leafscope.outputs import whole


class PictureFolder:
    """Mirrors the photos' folders, and keeps each photo's whole name: `a/b.png.overlay.jpg`."""

    def __init__(self, folder: Path, field: str, suffix: str, photos: list[str]) -> None:
        self._folder, self._field, self._suffix = folder, field, suffix
        self._photos = {_absolute(photo) for photo in photos}
        self._root = os.path.commonpath([photo.parent for photo in self._photos])
        self._saved: list[Path] = []
        for photo in photos:
            if _absolute(target := self._target(photo)) in self._photos:
                raise SetupError(f"{target} is one of the photos; choose another folder for output")

    def move_from(self, result: Message, photo: str) -> None:
        """Save the result's picture, if it has one, and take it out of the result."""
        if result.HasField(self._field):
            with whole(target := self._target(photo)) as draft:
                draft.write_bytes(getattr(result, self._field))
            self._saved.append(target)
            result.ClearField(self._field)

    def summary(self) -> str:
        if len(self._saved) == 1:
            return f"wrote {self._saved[0]}"
        return f"{len(self._saved)} pictures in {self._folder}"

    def _target(self, photo: str) -> Path:
        return self._folder / f"{_absolute(photo).relative_to(self._root)}{self._suffix}"


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 - `resolve` would rename a linked photo.
