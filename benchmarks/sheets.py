"""Measures whether a leaf's answer depends on its framing, and times scans of many leaves.

python -m benchmarks.sheets DATA [answers|speed]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, median

import cv2
import numpy as np
from PIL import Image

from benchmarks.servers import COMMAND
from leafscope.client import Client
from leafscope.execution.parallel import in_parallel
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Pixels, scale_to
from leafscope.v1.classification_pb2 import Outcome
from leafscope.v1.gateway_pb2 import DiagnosedLeaf, DiagnoseResponse
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.detection.textures import filled
from leafscope_training.evaluation.framings import FRAMINGS, LoneLeaf, lies_in, lone_leaves, sheet

LEAVES = 120
DPI = 600
A4 = (4961, 7016)
"""Its width and height in pixels at that resolution."""
GRIDS = ((1, 3), (2, 3), (3, 4), (4, 6), (6, 8))
"""The columns and rows of leaves on the scans that are timed."""


@dataclass(frozen=True)
class Reading:
    """One leaf's result: its best label, whether that was an answer, its severity and its area."""

    best_label: str
    answered: bool
    percent: float
    area: float
    """Both this and `percent` are NaN if there is no severity, so that every comparison fails."""

    @classmethod
    def of(cls, result: DiagnoseResponse | DiagnosedLeaf) -> Reading:
        severity = result.severity
        measured = (severity.percent, severity.leaf_area_cm2)
        return cls(
            result.predictions[0].label,
            result.outcome != Outcome.OUTCOME_UNCERTAIN,
            *(measured if result.HasField("severity") else (np.nan, np.nan)),
        )


MISSED = Reading("", False, np.nan, np.nan)


def answers(leaves: list[LoneLeaf]) -> None:
    """Compare each leaf alone with the same leaf on a sheet of six, and in each other framing."""
    client = Client()

    def diagnose(pixels: Pixels) -> DiagnoseResponse:
        return client.diagnose(cv2.imencode(".png", pixels[..., ::-1])[1].tobytes(), dpi=100)

    def read_sheet(start: int) -> list[Reading]:
        pixels, cells = sheet(leaves[start : start + 6])
        found = [
            (Box(leaf.box.left, leaf.box.top, leaf.box.right, leaf.box.bottom), Reading.of(leaf))
            for leaf in diagnose(pixels).leaves
        ]
        in_cells = [[reading for box, reading in found if lies_in(box, cell)] for cell in cells]
        return [each[0] if len(each) == 1 else MISSED for each in in_cells]

    def read_each(show: Callable[[LoneLeaf], Pixels]) -> list[Reading]:
        return [Reading.of(each) for each in in_parallel(diagnose, map(show, leaves))]

    together = [each for six in in_parallel(read_sheet, range(0, len(leaves), 6)) for each in six]
    framed = {name: read_each(frame) for name, frame in FRAMINGS.items()}
    print("Against the same cut-out, alone on paper:")
    _compare(read_each(LoneLeaf.on_paper), together, framed)
    print("Against the leaf's own photo, which adds the errors of the masks that cut it out:")
    _compare(read_each(lambda leaf: leaf.pixels), together, framed)


def speed(leaves: list[LoneLeaf]) -> None:
    """Time `leafscope diagnose` on A4 scans, from its start to its end, on two cores."""
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    print("leaves  found  seconds  CPU seconds  peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for columns, rows in GRIDS:
            path = Path(folder, "scan.jpg")
            Image.fromarray(a4_scan(leaves, columns, rows)).save(path, quality=92, dpi=(DPI, DPI))
            runs = [_timed_diagnosis(path) for _ in range(3)]
            found, seconds, cpu, megabytes = map(median, zip(*runs, strict=True))
            print(f"{columns * rows:6} {found:6} {seconds:8.2f} {cpu:12.2f} {megabytes:8.0f}")


def _compare(alone: list[Reading], six: list[Reading], framed: dict[str, list[Reading]]) -> None:
    pairs = list(zip(alone, six, strict=True))
    measured = [(a, b) for a, b in pairs if not np.isnan(a.percent)]
    _report("six to a sheet, the same best label", [a.best_label == b.best_label for a, b in pairs])
    _report("six to a sheet, the same answer", _kept(alone, six))
    _report("severity within 1.5 points", [abs(a.percent - b.percent) <= 1.5 for a, b in measured])
    _report("area within 3%", [abs(b.area / a.area - 1) <= 0.03 for a, b in measured])
    for name, readings in framed.items():
        _report(f"{name}, the same answer", _kept(alone, readings))


def _kept(alone: list[Reading], other: list[Reading]) -> list[bool]:
    """For each leaf that is answered alone, whether it gets that answer the other way too."""
    pairs = zip(alone, other, strict=True)
    return [b.answered and a.best_label == b.best_label for a, b in pairs if a.answered]


def _report(name: str, hits: list[bool]) -> None:
    print(f"  {name}: {fmean(hits):.1%} of {len(hits)} leaves")


def a4_scan(leaves: list[LoneLeaf], columns: int, rows: int) -> Pixels:
    """Lay the leaves out in a grid on A4 paper, at `DPI`."""
    paper = filled((245, 245, 243), A4[1], A4[0])
    width, height = A4[0] // columns, A4[1] // rows
    side = min(width, height, 1700) - 80  # No leaf is longer than about 7 cm.
    for leaf, (row, column) in zip(leaves, np.ndindex(rows, columns), strict=False):
        mask = np.asarray(scale_to(leaf.mask * np.uint8(255), side) > 127, np.uint8)
        cell = Box(column * width, row * height, (column + 1) * width, (row + 1) * height)
        LoneLeaf(scale_to(leaf.pixels, side), mask).lay_in(paper, cell)
    return paper


def _timed_diagnosis(path: Path) -> tuple[int, float, float, float]:
    """The leaves found, and the command's seconds, CPU seconds and peak megabytes."""
    command = [COMMAND, "diagnose", "--json", path]
    # A child's peak memory starts at its parent's, so a small process stands between them.
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); "
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"
    )
    start = time.perf_counter()
    output = subprocess.check_output([sys.executable, "-c", measure, *command], text=True)
    seconds = time.perf_counter() - start
    result, usage = output.splitlines()
    cpu, megabytes = map(float, usage.split())
    return len(json.loads(result)["leaves"]), seconds, cpu, megabytes


if __name__ == "__main__":
    tests = [photo for photo in read_manifest(Path(sys.argv[1])) if photo.split == "test"]
    for part in sys.argv[2:] or ("answers", "speed"):
        {"answers": answers, "speed": speed}[part](lone_leaves(tests, LEAVES))
