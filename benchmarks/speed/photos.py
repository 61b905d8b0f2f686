"""Draws the photos that are timed from the test split, which nothing was tuned on."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks import sheets
from benchmarks.speed.environments import WORK
from leafscope.domain.labels import NO_LEAF
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read, resize
from leafscope.storage.outputs import atomic_write
from leafscope_training.dataset.manifest import LabelledPhoto, digest, read_manifest
from leafscope_training.evaluation.framings import lone_leaves

LAB, FIELD, LARGE = "Lab", "Field", "12 MP"
SMALL_SIZE, LARGE_SIZE = (256, 256), (4000, 3000)
_SMALL_COUNT, _LARGE_COUNT = 96, 36


@cache
def shuffled_leaves(data: Path) -> list[LabelledPhoto]:
    """The test photos of the crops that the classifier covers, in a fixed random order."""
    tests = [p for p in read_manifest(data) if p.split == "test"]
    leaves = [p for p in tests if p.label != NO_LEAF and not p.is_other_crop]
    return [leaves[index] for index in np.random.default_rng(0).permutation(len(leaves))]


@cache
def photo_sets(data: Path) -> dict[str, list[Path]]:
    """Small lab photos, small field photos, and large ones that are lab and field in turn."""
    lab, field = (
        [p.path for p in shuffled_leaves(data) if p.setting == each] for each in ("lab", "field")
    )
    in_turn = [path for pair in zip(lab, field, strict=False) for path in pair]
    return {
        LAB: resized(lab[:_SMALL_COUNT], SMALL_SIZE),
        FIELD: resized(field[:_SMALL_COUNT], SMALL_SIZE),
        LARGE: resized(in_turn[:_LARGE_COUNT], LARGE_SIZE),
    }


def resized(paths: Sequence[Path], size: tuple[int, int]) -> list[Path]:
    """Save each photo once as a JPEG of this size, and return the copies."""
    # Without a sensor's grain, an enlarged photo is a third of a phone's file and too easy to read.
    spread = 3.5 if size == LARGE_SIZE else 0
    grain = np.random.default_rng(0).normal(0, spread, (*size[::-1], 1)).astype(np.int16)

    def copy_of(path: Path) -> Path:
        copy = WORK / "photos" / f"{digest([('', path)])[:16]}-{size[0]}.jpg"
        if not copy.exists():
            pixels = (resize(read(path), *size) + grain).clip(0, 255).astype(np.uint8)
            with atomic_write(copy) as draft:
                Image.fromarray(pixels).save(draft, quality=92)
        return copy

    return list(in_parallel(copy_of, paths))


def sheet_of_twelve(data: Path, dpi: int) -> Path:
    """Compose an A4 scan of twelve lab leaves, and return its file."""
    scan = Image.fromarray(sheets.a4_scan(lone_leaves(shuffled_leaves(data), 12), 3, 4))
    path = WORK / "photos" / f"sheet-{dpi}.jpg"
    with atomic_write(path) as draft:
        scan.reduce(sheets.DPI // dpi).save(draft, quality=92, dpi=(dpi, dpi))
    return path
