"""Finds and checks the photos that a classifier is to be taught with."""

import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from leafscope.domain.labels import snake_case
from leafscope.errors import InvalidInputError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read
from leafscope.imaging.quality import quality_problem
from leafscope.storage.tables import Row, read_table
from leafscope_training.dataset import duplicates, splits
from leafscope_training.dataset.discovery import discover
from leafscope_training.dataset.label_names import label_from
from leafscope_training.dataset.manifest import LabelledPhoto, path_in

LEAST_LEAVES = 20
"""With fewer in all, even faultless answers would prove too little."""
_PATHS = ("path", "image_id", "photo", "file")
# In a table of results or feedback, a column of corrections overrides what the model said.
_LABELS = ("correct_label", "true_label", "label")


def photos_to_teach(source: Path, crop: str) -> tuple[list[LabelledPhoto], list[str]]:
    """List the usable photos, grouped by leaf, and the reason that each other one is left out."""
    if not source.exists():
        raise InvalidInputError(f"{source} does not exist; give a folder of photos, or a table")
    found = discover(source, crop) if source.is_dir() else _listed(source, crop)
    checked = list(zip(found, in_parallel(_thumbnail_or_fault, found), strict=True))
    faults = [fault for _, fault in checked if isinstance(fault, str)]
    usable = [(photo, each) for photo, each in checked if not isinstance(each, str)]
    photos = []
    if usable:
        copies = duplicates.copies([thumbnail for _, thumbnail in usable])
        leaves = splits.group_by_leaf([photo for photo, _ in usable], copies)
        photos = [replace(p, group=str(number)) for number, leaf in enumerate(leaves) for p in leaf]
    if shortfall := _shortfall(photos):
        raise InvalidInputError("\n  left out: ".join([f"{source} {shortfall}", *faults[:10]]))
    return photos, faults


def _listed(table: Path, crop: str) -> list[LabelledPhoto]:
    rows = read_table(table, (_PATHS, _LABELS))
    # A later row for the same photo is a later correction.
    return list({photo.path: photo for photo in (_of_row(row, crop) for row in rows)}.values())


def _of_row(row: Row, crop: str) -> LabelledPhoto:
    column = next(name for name in _PATHS if name in row.cells)
    path = path_in(row, column)
    if not path.exists():  # `diagnose` names photos from where it was run, not from the table.
        path = Path(row.need(column))
    names = re.split(r"[/\\]", next(filter(None, map(row.get, _LABELS)), ""))
    label = label_from(names, crop or row.get("crop") * (len(names) == 1))
    return LabelledPhoto(
        path, label * bool(snake_case(names[-1])), row.get("split"), group=row.get("group")
    )


def _thumbnail_or_fault(photo: LabelledPhoto) -> NDArray[np.uint8] | str:
    if not photo.label:
        return f"{photo.path} has no label"
    if photo.split == "test" or photo.is_other_crop:
        return f"{photo.path} is for testing"
    try:
        pixels = read(photo.path)
    except InvalidInputError as error:
        return str(error)
    return (
        f"{photo.path}: {fault}"
        if (fault := quality_problem(pixels))
        else duplicates.thumbnail(pixels)
    )


def _shortfall(photos: list[LabelledPhoto]) -> str:
    """Why these photos are too few to teach with, if they are."""
    counts = Counter(label for label, _ in {(photo.label, photo.group) for photo in photos})
    if not counts:
        return "has no labelled photo that can be used"
    if len(counts) == 1:
        return (
            f"has only one label, {min(counts)}, so the model would give it to any leaf from your "
            "camera; add photos of another, such as the crop's healthy leaves"
        )
    scarce = {label: n for label, n in sorted(counts.items()) if n < splits.LEAST_VAL_PHOTOS}
    if not scarce and counts.total() >= LEAST_LEAVES:
        return ""
    listed = ", ".join(f"{n} of {label}" for label, n in (scarce or counts).items())
    return (
        f"has too few different leaves ({listed}); teaching needs {splits.LEAST_VAL_PHOTOS} of "
        f"each label and {LEAST_LEAVES} in all, and works best with 20 or more of each"
    )
