"""Finds the photos and their labels in a user's class folders or table."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from leafscope.domain.labels import KNOWN_CROPS, crop_of, snake_case
from leafscope.errors import InvalidInputError
from leafscope.imaging.files import PhotoFinder
from leafscope.storage.tables import Row, read_table
from leafscope_training.dataset.label_names import (
    UNNAMED_CROP,
    label_from,
)
from leafscope_training.dataset.manifest import OTHER_CROP, LabelledPhoto, path_in

_SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_NEUTRAL_FOLDERS = ("images", "photos", "data", "dataset", "raw", "color", "leaf", "leaves")
_ALIASES = {
    **dict.fromkeys(("file", "filename", "file_name", "image", "photo", "filepath"), "path"),
    **dict.fromkeys(("class", "disease", "condition", "category"), "label"),
    **dict.fromkeys(("leaf", "leaf_id", "group_id"), "group"),
    **dict.fromkeys(("subset", "partition"), "split"),
    "crop_name": "crop",
}
_MISSING_VALUES = {"na", "n/a", "nan", "null", "-", "?"}
"""How R, pandas, databases and people write an empty cell."""


def discover(source: Path, crop: str = "") -> list[LabelledPhoto]:
    """List the labelled photos in a folder or a table.

    `crop` is used for class names that do not include their crop.
    """
    if source.is_dir():
        paths = [Path(path) for path in PhotoFinder().find(str(source))]
        photos = [_filed(path, source, crop) for path in paths]
        _check_layout(photos, source)
    else:
        photos = [_listed(row, crop) for row in read_table(source, ("path", "label"), _ALIASES)]
    if not photos:
        raise InvalidInputError(f"{source} holds no photos")
    labels: dict[Path, str] = {}
    for photo in photos:
        if (first := labels.setdefault(photo.path, photo.label)) != photo.label:
            raise InvalidInputError(f"{photo.path} is listed as {first} and as {photo.label}")
    return [
        replace(photo, group=photo.group or _group_in_name(photo.path))
        for photo in dict.fromkeys(photos)
    ]


def _check_layout(photos: list[LabelledPhoto], source: Path) -> None:
    crops = {crop_of(photo.label) for photo in photos} - {*KNOWN_CROPS, OTHER_CROP, ""}
    if UNNAMED_CROP in crops and len(crops) > 1:
        raise InvalidInputError(
            f"in {source}, is {min(crops - {UNNAMED_CROP})!r} a crop or a class? File every photo "
            "under CROP/CLASS, or give --crop so that the top folders are the classes"
        )


def _filed(path: Path, source: Path, crop: str) -> LabelledPhoto:
    folders = [
        f for f in path.parent.relative_to(source).parts if f.lower() not in _NEUTRAL_FOLDERS
    ]
    splits = [_SPLIT_NAMES[f.lower()] for f in folders if f.lower() in _SPLIT_NAMES]
    names = [folder for folder in folders if folder.lower() not in _SPLIT_NAMES]
    return LabelledPhoto(
        path, label_from(names, crop) if names else "", splits[0] if splits else ""
    )


def _listed(row: Row, crop: str) -> LabelledPhoto:
    def cell(column: str) -> str:
        text = unicodedata.normalize("NFKC", row.get(column))
        return "" if text.lower() in _MISSING_VALUES else " ".join(text.split())

    if (split := cell("split").lower()) and split not in _SPLIT_NAMES:
        raise row.error(f"split is {split!r}; use train, val or test, or leave it empty")
    names = re.split(r"[/\\]", cell("label"))
    return LabelledPhoto(
        path_in(row, "path"),
        label_from(names, cell("crop") or crop) if snake_case(names[-1]) else "",
        _SPLIT_NAMES.get(split, ""),
        cell("setting").lower(),
        cell("source"),
        cell("group").casefold(),
        path_in(row, "leaf_mask") if cell("leaf_mask") else None,
    )


def _group_in_name(path: Path) -> str:
    """Augmented copies of PlantVillage keep the original's UUID at the start of their names."""
    match = re.match(r"[0-9a-f-]{36}(?=___)", path.name)
    return match[0] if match else ""
