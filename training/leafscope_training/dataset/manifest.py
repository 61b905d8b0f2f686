"""Reads and writes the dataset manifest, a CSV file with each photo's label and split."""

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
    """One row of a dataset manifest. Photos of one `group` show one leaf, and share a split."""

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
        """Whether it shows a crop that the model should decline to answer for."""
        return crop_of(self.label) == OTHER_CROP

    @property
    def is_source(self) -> bool:
        """Whether it is a real training photo, from which synthetic ones may be made."""
        return self.split == "train" and not self.synthetic and not self.is_other_crop


def manifest_in(data: Path) -> Path:
    """Find the manifest: `data` itself, or `manifest.csv` in it or in its `photos` subfolder."""
    candidates = (data, data / "manifest.csv", data / "photos" / "manifest.csv")
    path = next((each for each in candidates if each.is_file()), None)
    if path is None:
        raise SetupError(f"{data} has no manifest.csv; make one with `leafscope dataset`")
    return path


def read_manifest(data: Path) -> list[LabelledPhoto]:
    """Read and check a dataset's manifest. `data` is the file or its folder."""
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
    """Resolve the path in a cell against its table's folder. Either kind of slash is accepted."""
    return row.path.parent / row.need(column).replace("\\", "/")


def with_labels(photos: list[LabelledPhoto], labels: Collection[str]) -> list[LabelledPhoto]:
    """Keep the photos of these labels, and those of other crops. With no labels, keep all."""
    if missing := set(labels) - {photo.label for photo in photos}:
        raise SetupError(f"the recipe's `labels` has {min(missing)}, which the data lacks")
    return [p for p in photos if not labels or p.label in labels or p.is_other_crop]


def commonest_settings(photos: list[LabelledPhoto]) -> dict[str, str]:
    """For each label, the setting (lab or field) of most of its real training photos."""
    counts = Counter((photo.label, photo.setting) for photo in photos if photo.is_source)
    return dict(key for key, _ in reversed(counts.most_common()))


def write_manifest(photos: Iterable[LabelledPhoto], path: Path) -> None:
    """Write a manifest, with paths relative to it so that it can be moved with its photos."""

    def relative(file: Path | None) -> str:
        return (
            Path(os.path.relpath(file.resolve(), path.parent.resolve())).as_posix() if file else ""
        )

    with table_writer(path, [*LabelledPhoto.__dataclass_fields__, "format_version"]) as write_row:
        for photo in photos:
            paths = {key: relative(vars(photo)[key]) for key in ("path", "leaf_mask", "made_from")}
            write_row(vars(photo) | paths | {"format_version": FORMAT_VERSION})


def digest(rows: Iterable[tuple[str, Path]]) -> str:
    """Hash files' contents together with their descriptions. Their paths do not affect it."""
    total = hashlib.sha256()
    for description, path in rows:
        try:
            total.update(description.encode() + hashlib.sha256(path.read_bytes()).digest())
        except OSError as error:
            raise SetupError(f"{path} is in the manifest but cannot be read") from error
    return total.hexdigest()
