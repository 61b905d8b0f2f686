"""Saves overlays and masks to a folder, without overwriting any other file."""

import os
from itertools import count
from pathlib import Path

from google.protobuf.message import Message

from leafscope.storage.outputs import atomic_write

_LONGEST_STEM_BYTES = 230  # File systems take 255, and a number and a suffix follow.


class PictureFolder:
    """The output folder for one kind of picture, such as overlays.

    It mirrors the photos' subfolders, and adds a suffix to each full name: `a/b.png.overlay.jpg`.
    """

    def __init__(self, folder: Path, field: str, suffix: str, photos: list[str]) -> None:
        self._folder, self._field, self._suffix = folder, field, suffix
        self._names = relative_names(photos)
        self._saved: list[Path] = []

    def move_from(self, result: Message, photo: str) -> None:
        """Save the result's picture, if it has one, and take it out of the result."""
        if result.HasField(self._field):
            stem = self._folder / self._names[photo]
            self._saved.append(save_new(stem, self._suffix, getattr(result, self._field)))
            result.ClearField(self._field)

    def summary(self) -> str:
        """Say what was saved, for the line that ends a run."""
        if len(self._saved) == 1:
            return f"wrote {self._saved[0]}"
        return f"{len(self._saved)} {self._suffix} files in {self._folder}"


def relative_names(photos: list[str]) -> dict[str, Path]:
    """Map each photo to its path relative to the deepest folder that holds them all."""
    # `resolve` would rename a linked photo.
    absolute = {photo: Path(os.path.abspath(photo)) for photo in photos}  # noqa: PTH100
    root = os.path.commonpath([path.parent for path in absolute.values()])
    return {photo: path.relative_to(root) for photo, path in absolute.items()}


def save_new(stem: Path, suffix: str, picture: bytes) -> Path:
    """Save a picture as `stem` + `suffix`, adding a number if a different file has that name."""
    while len(os.fsencode(stem.name)) > _LONGEST_STEM_BYTES:
        stem = stem.with_name(stem.name[1:].lstrip("."))
    for number in count(1):
        target = Path(f"{stem}{f'.{number}' * (number > 1)}{suffix}")
        if not target.exists() or target.read_bytes() == picture:
            break
    with atomic_write(target) as draft:
        draft.write_bytes(picture)
    return target
