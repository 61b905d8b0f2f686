"""The photos that are timed: a seeded draw from the test split, which nothing was tuned on."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.speed.environments import WORK
from leafscope.domain.labels import NO_LEAF
from leafscope.imaging import read, resize
from leafscope.storage.outputs import atomic_write
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest

LAB, FIELD, LARGE_LAB, LARGE_FIELD = "Lab", "Field", "Lab, 12 MP", "Field, 12 MP"
_SMALL, _LARGE = 120, 32


def photo_sets(data: Path) -> dict[str, list[LabelledPhoto]]:
    """Each is saved again, so that a set has one size and format."""
    tests = [p for p in read_manifest(data) if p.split == "test"]
    leaves = [p for p in tests if p.label != NO_LEAF and not p.is_other_crop]
    leaves = [leaves[index] for index in np.random.default_rng(0).permutation(len(leaves))]
    lab, field = ([p for p in leaves if p.setting == each] for each in ("lab", "field"))
    return {
        LAB: _saved(lab[:_SMALL], "lab", (256, 256)),
        FIELD: _saved(field[:_SMALL], "field", (256, 256)),
        LARGE_LAB: _saved(lab[:_LARGE], "large-lab", (4000, 3000)),
        LARGE_FIELD: _saved(field[:_LARGE], "large-field", (4000, 3000)),
    }


def _saved(photos: list[LabelledPhoto], name: str, size: tuple[int, int]) -> list[LabelledPhoto]:
    saved = [replace(p, path=WORK / name / f"{n:03}.jpg") for n, p in enumerate(photos)]
    # Without a sensor's grain, an enlarged photo is a third of a phone's file and too easy to read.
    grain = np.random.default_rng(0).normal(0, 3.5 * (size[0] > 256), (*size[::-1], 1))
    for source, photo in zip(photos, saved, strict=True):
        if not photo.path.exists():
            pixels = (resize(read(source.path), *size) + grain.astype(np.int16)).clip(0, 255)
            with atomic_write(photo.path) as draft:
                Image.fromarray(pixels.astype(np.uint8)).save(draft, quality=92)
    return saved
