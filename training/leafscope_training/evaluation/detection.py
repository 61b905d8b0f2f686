"""Evaluates how well a finder outlines and counts leaves."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from leafscope.domain.labels import NO_LEAF
from leafscope.domain.leaves import Scene
from leafscope.errors import SetupError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import WORKING_SIDE, Pixels, shrink_to
from leafscope.leaves.finder import Finder
from leafscope.leaves.separation import area
from leafscope.storage.tables import read_table
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.dataset.outlined import outlined_photos
from leafscope_training.detection.overlap import field_figures
from leafscope_training.evaluation.framings import FRAMINGS, LoneLeaf, lies_in, lone_leaves, sheet
from leafscope_training.evaluation.tables import Table

_STAGED_LEAVES = 120
_SAME_AREA = 0.03


def finder_tables(finder: Finder, data: Path, split: str) -> dict[str, Table]:
    """Compute the tables of a finder's report. The real sheets are scored with the test split."""
    folders = [data / name for name in ("photos", "unseen") if (data / name).is_dir()]
    photos = [
        photo for folder in folders for photo in read_manifest(folder) if photo.split == split
    ]
    if not (outlined := outlined_photos(data, split)):
        raise SetupError(f"{data / 'leaves' / 'manifest.csv'} has no {split} photos")
    tables = {
        "outlines": {"field": field_figures(finder, outlined)},
        "leaves found": counts_by_source(finder, photos),
    }
    if leaves := lone_leaves(photos, _STAGED_LEAVES):
        tables["framing"] = framing_figures(finder, leaves)
    if split == "test" and (data / "sheets").is_dir():
        tables["sheets"] = sheet_counts(finder, data / "sheets")
    return tables


def counts_by_source(finder: Finder, photos: list[LabelledPhoto]) -> Table:
    """For each source, the shares of photos with no leaf found, one, several, and clutter."""
    groups = defaultdict[str, list[Scene]](list)
    scenes = in_parallel(lambda photo: finder.find(read(photo.path)), photos)
    for photo, scene in zip(photos, scenes, strict=True):
        kind = "no leaf" if photo.label == NO_LEAF else photo.setting
        groups[kind].append(scene)
        groups[f"{kind}: {photo.source}"].append(scene)
    table = {}
    for name, group in sorted(groups.items()):
        counts = np.array([len(scene.outlines) for scene in group])
        table[name] = {
            "photos": len(group),
            "none": float(np.mean(counts == 0)),
            "one": float(np.mean(counts == 1)),
            "several": float(np.mean(counts > 1)),
            "cluttered": float(np.mean([scene.cluttered for scene in group])),
        }
    return table


def framing_figures(finder: Finder, leaves: list[LoneLeaf]) -> Table:
    """For each framing, how often a leaf is found exactly once, and with the area it has alone."""

    def areas_on_sheet(start: int) -> list[list[float]]:
        pixels, cells = sheet(leaves[start : start + 6])
        found = _found(finder, pixels)
        return [[size for box, size in found if lies_in(box, cell)] for cell in cells]

    def areas(pixels: Pixels) -> list[float]:
        return [size for _, size in _found(finder, pixels)]

    alone = [sum(each) for each in in_parallel(areas, map(LoneLeaf.on_paper, leaves))]
    sheets = in_parallel(areas_on_sheet, range(0, len(leaves), 6))
    staged = {"six to a sheet": [cell for cells in sheets for cell in cells]}
    for name, frame in FRAMINGS.items():
        staged[name] = list(in_parallel(areas, map(frame, leaves)))
    return {
        name: {
            "leaves": len(leaves),
            "found_once": float(np.mean([len(each) == 1 for each in found])),
            "same_area": float(np.isclose(list(map(sum, found)), alone, rtol=_SAME_AREA).mean()),
        }
        for name, found in staged.items()
    }


def sheet_counts(finder: Finder, folder: Path) -> Table:
    """For each real sheet, how many leaves it has and how many were found."""
    return {
        row.need("path"): {
            "leaves": int(row.need("leaves")),
            "found": len(finder.find(read(folder / row.need("path"))).outlines),
        }
        for row in read_table(folder / "manifest.csv", ("path", "leaves"))
    }


def _found(finder: Finder, pixels: Pixels) -> list[tuple[Box, float]]:
    """Each leaf's box and area, in pixels of a picture of any size."""
    working = shrink_to(pixels, WORKING_SIDE)
    frames, scale = (frame_of(working.shape), frame_of(pixels.shape)), pixels.size / working.size
    return [
        (each.box.mapped(*frames), area(each) * scale) for each in finder.find(working).outlines
    ]
