"""The dataset manifest: one row for each photo, with its label and split."""

import hashlib
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from leafscope.errors import SetupError
from leafscope.labels import crop_of
from leafscope.tables import read_table, table_writer

FORMAT_VERSION = "1"
SPLITS = ("train", "val", "test")
OTHER_CROP = "other"
"""`other/*` photos are leaves of crops that the model must not answer for."""


@dataclass(frozen=True)
class Photo:
    """One labelled photo. Photos of one `group` show the same leaf, and share a split."""

    path: Path
    label: str
    split: str = ""
    setting: str = ""
    source: str = ""
    group: str = ""
    leaf_mask: Path | None = None

    @property
    def is_other_crop(self) -> bool:
        return crop_of(self.label) == OTHER_CROP


def read_manifest(data: Path) -> list[Photo]:
    """Read a manifest file, or the one in a folder or in its `photos` subfolder."""
    candidates = (data, data / "manifest.csv", data / "photos" / "manifest.csv")
    path = next((each for each in candidates if each.is_file()), None)
    if path is None:
        raise SetupError(f"{data} has no manifest.csv; make one with `leafscope dataset`")
    photos = []
    for row in read_table(path, required=("path", "label", "split")):
        if (version := row.get("format_version")) not in ("", FORMAT_VERSION):
            raise row.error(f"format_version {version} needs a newer Leafscope")
        if (split := row.get("split").lower()) not in SPLITS:
            raise row.error(f"split is {split!r}; use train, val or test")
        mask = row.get("leaf_mask")
        photos.append(
            Photo(
                path.parent / row.need("path"),
                row.need("label"),
                split,
                row.get("setting").lower(),
                row.get("source"),
                row.get("group"),
                path.parent / mask if mask else None,
            )
        )
    return photos


def write_manifest(photos: Iterable[Photo], path: Path) -> None:
    """Paths are written relative to the manifest, so that the two can move together."""

    def relative(file: Path | None) -> str:
        return (
            Path(os.path.relpath(file.resolve(), path.parent.resolve())).as_posix() if file else ""
        )

    with table_writer(path, [*Photo.__dataclass_fields__, "format_version"]) as write_row:
        for photo in photos:
            paths = {"path": relative(photo.path), "leaf_mask": relative(photo.leaf_mask)}
            write_row(vars(photo) | paths | {"format_version": FORMAT_VERSION})


def digest(rows: Iterable[tuple[str, Path]]) -> str:
    """A fingerprint of files and what is said about each, wherever they lie."""
    total = hashlib.sha256()
    for description, path in rows:
        try:
            total.update(description.encode() + hashlib.sha256(path.read_bytes()).digest())
        except OSError as error:
            raise SetupError(f"{path} is in the manifest but cannot be read") from error
    return total.hexdigest()
