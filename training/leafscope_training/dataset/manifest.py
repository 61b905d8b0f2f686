"""The dataset manifest: one row for each photo, with its label and split."""

import hashlib
import os
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from leafscope.domain.labels import crop_of
from leafscope.errors import SetupError
from leafscope.storage.tables import Row, read_table, table_writer

FORMAT_VERSION = "1"
SPLITS = ("train", "val", "test")
OTHER_CROP = "other"
"""`other/*` photos are leaves of crops that the model must not answer for."""


@dataclass(frozen=True)
class LabelledPhoto:
    """One labelled photo. Photos of one `group` show the same leaf, and share a split."""

    path: Path
    label: str
    split: str = ""
    setting: str = ""
    source: str = ""
    group: str = ""
    leaf_mask: Path | None = None
    synthetic: str = ""
    """The augmentation method that made it, if any did."""
    made_from: Path | None = None

    @property
    def is_other_crop(self) -> bool:
        return crop_of(self.label) == OTHER_CROP

    @property
    def is_source(self) -> bool:
        """Whether new photos may be made from it."""
        return self.split == "train" and not self.synthetic and not self.is_other_crop


def manifest_in(data: Path) -> Path:
    """A manifest file itself, or the one in a folder or in its `photos` subfolder."""
    candidates = (data, data / "manifest.csv", data / "photos" / "manifest.csv")
    path = next((each for each in candidates if each.is_file()), None)
    if path is None:
        raise SetupError(f"{data} has no manifest.csv; make one with `leafscope dataset`")
    return path


def read_manifest(data: Path) -> list[LabelledPhoto]:
    """Read the manifest that `manifest_in` finds."""
    path, photos = manifest_in(data), []
    for row in read_table(path, required=("path", "label", "split")):
        if (version := row.get("format_version")) not in ("", FORMAT_VERSION):
            raise row.error(f"format_version {version} needs a newer Leafscope")
        if (split := row.get("split").lower()) not in SPLITS:
            raise row.error(f"split is {split!r}; use train, val or test")
        if row.get("synthetic") and split != "train":
            raise row.error(f"a synthetic photo is in {split}; only train may hold those")
        photos.append(
            LabelledPhoto(
                path_in(row, "path"),
                row.need("label"),
                split,
                row.get("setting").lower(),
                row.get("source"),
                row.get("group"),
                path_in(row, "leaf_mask") if row.get("leaf_mask") else None,
                row.get("synthetic"),
                path_in(row, "made_from") if row.get("made_from") else None,
            )
        )
    return photos


def path_in(row: Row, column: str) -> Path:
    """The file that a cell names, from its table's folder, with either kind of slash."""
    return row.path.parent / row.need(column).replace("\\", "/")


def with_labels(photos: list[LabelledPhoto], labels: Collection[str]) -> list[LabelledPhoto]:
    """Only the photos of these labels and of other crops; with no labels, all."""
    if missing := set(labels) - {photo.label for photo in photos}:
        raise SetupError(f"the recipe's `labels` has {min(missing)}, which the data lacks")
    return [p for p in photos if not labels or p.label in labels or p.is_other_crop]


def commonest_settings(photos: list[LabelledPhoto]) -> dict[str, str]:
    """For each label, the setting of most of its real training photos."""
    counts = Counter((photo.label, photo.setting) for photo in photos if photo.is_source)
    return dict(key for key, _ in reversed(counts.most_common()))


def write_manifest(photos: Iterable[LabelledPhoto], path: Path) -> None:
    """Paths are written relative to the manifest, so that the two can move together."""

    def relative(file: Path | None) -> str:
        return (
            Path(os.path.relpath(file.resolve(), path.parent.resolve())).as_posix() if file else ""
        )

    with table_writer(path, [*LabelledPhoto.__dataclass_fields__, "format_version"]) as write_row:
        for photo in photos:
            paths = {key: relative(vars(photo)[key]) for key in ("path", "leaf_mask", "made_from")}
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
