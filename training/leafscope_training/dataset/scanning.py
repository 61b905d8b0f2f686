"""Checks a user's photos, reports on them and writes their manifest."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

from leafscope.augmentation.provenance import fingerprint, provenance_of
from leafscope.cli.terminal import print_rows
from leafscope.domain.labels import NO_LEAF
from leafscope.errors import InvalidInputError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import Pixels, read
from leafscope.v1.augmentation_pb2 import Provenance
from leafscope_training.dataset import duplicates, splits, synthetic
from leafscope_training.dataset.earlier_splits import earlier_splits
from leafscope_training.dataset.manifest import SPLITS, LabelledPhoto, write_manifest

_MOST_LISTED = 20


def scan(
    found: list[LabelledPhoto],
    manifest: Path,
    seed: int,
    relabel: Callable[[LabelledPhoto, Pixels], str] | None = None,
) -> int:
    """Check, deduplicate and split the photos, write their manifest, and print a report.

    Returns how many photos were left out as unusable.
    """
    earlier = earlier_splits(found, manifest)
    fingerprints, made = dict[Path, str](), dict[Path, Provenance]()

    def inspect(photo: LabelledPhoto) -> tuple[LabelledPhoto, NDArray[np.uint8]] | str:
        try:
            pixels = read(photo.path)
        except InvalidInputError as error:
            return str(error)
        if relabel:
            photo = replace(photo, label=relabel(photo, pixels))
        if not photo.label:
            return f"{photo.path} has no label; put it in a class's folder, or label its row"
        fingerprints[photo.path] = fingerprint(pixels)
        if provenance := provenance_of(photo.path):
            made[photo.path] = provenance
        return photo, duplicates.thumbnail(pixels)

    console = Console(stderr=True)
    checks = in_parallel(inspect, found)
    checked = list(track(checks, "Reading", len(found), console=console, transient=True))
    faults = [each for each in checked if isinstance(each, str)]
    usable = [each for each in checked if not isinstance(each, str)]
    if not (real := [each for each in usable if each[0].path not in made]):
        raise InvalidInputError(
            f"no photo can be used: {faults[0] if faults else 'all are synthetic'}"
        )
    photos, thumbnails = zip(*real, strict=True)
    photos = tuple(_with_earlier_split(photo, earlier) for photo in photos)
    pairs = sorted({(min(pair), max(pair)) for pair in duplicates.copies(thumbnails)})
    listed = splits.split(splits.group_by_leaf(photos, pairs), seed, settled=earlier)
    kept, barred = synthetic.leak_free(
        [(photo, made[photo.path]) for photo, _ in usable if photo.path in made],
        {fingerprints[photo.path]: photo for photo in listed},
    )
    listed += kept
    write_manifest(listed, manifest)

    counts = Counter((photo.label, photo.split) for photo in listed)
    labels = sorted({photo.label for photo in listed})
    print_rows([{"label": name} | {s: counts[name, s] for s in SPLITS} for name in labels])
    _list("left out", faults, most=len(faults))
    _list("synthetic, left out as their sources are not in train", [str(p.path) for p in barred])
    _list(
        "drawn by a generator; check that it never saw your val or test photos",
        [str(photo.path) for photo in kept if photo.made_from is None],
    )
    alike = [(photos[a], photos[b]) for a, b in pairs]
    _list("near-duplicates, kept in one split", [f"{a.path} and {b.path}" for a, b in alike])
    _list(
        "near-duplicates with different labels; check them",
        [f"{a.path} and {b.path}" for a, b in alike if a.label != b.label],
    )
    _list(
        f"labels with under {splits.LEAST_VAL_PHOTOS} val photos, too few to be answered with",
        [name for name in labels if counts[name, "val"] < splits.LEAST_VAL_PHOTOS],
    )
    if NO_LEAF not in labels:
        print(f"there is no {NO_LEAF} class, so nothing teaches a classifier what a non-leaf is")
    print(f"{len(listed)} photos of {len(labels)} labels in {manifest}")
    return len(faults)


def _with_earlier_split(photo: LabelledPhoto, earlier: dict[Path, str]) -> LabelledPhoto:
    """Where the source itself puts a photo in val or test, that stands."""
    if photo.split not in ("", "train"):
        return photo
    return replace(photo, split=earlier.get(photo.path, photo.split))


def _list(title: str, lines: list[str], most: int = _MOST_LISTED) -> None:
    if lines:
        more = [f"and {len(lines) - most} more"] if len(lines) > most else []
        print(f"{title} ({len(lines)}):", *lines[:most], *more, sep="\n  ")
