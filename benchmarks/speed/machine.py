"""Measures how the command and the server use the machine: cores, start-up and memory."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import psutil
from PIL import Image

from benchmarks import servers
from benchmarks.speed import models, report
from benchmarks.speed.environments import ROOT, programs_of
from benchmarks.speed.load import CLIENTS
from benchmarks.speed.photos import FIELD, LAB, LARGE, photo_sets, sheet_of_twelve
from leafscope.client import Client
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging.decoding import from_memory
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Pixels
from leafscope.severity.service import SeverityMeter

type _Seconds = tuple[float, float]
"""The CPU time and the elapsed time for one photo."""

_TURNS = 3
_SMALL_PHOTOS, _LARGE_PHOTOS = 36, 16
_FOLDER_SIZES = (60, 300)


@dataclass(frozen=True)
class Run:
    """Seconds to a command's first line and to its end, and its peak memory."""

    first: float
    seconds: float
    megabytes: float


def results(data: Path) -> str:
    """Take each measurement, and return the table."""
    return report.table(["Measured", "Result"], _findings(data), 2)


def _findings(data: Path) -> Iterator[tuple[str, str]]:
    sets = photo_sets(data)
    lab = sets[LAB][:_SMALL_PHOTOS]
    starts = {
        "`--help`": ["--help"],
        "Diagnosing one lab photo": ["diagnose", lab[0]],
        "Diagnosing the demo's photo": ["diagnose", ROOT / "examples" / "photos" / "leaf.jpg"],
    }
    for name, arguments in starts.items():
        first = median(_command(*arguments).first for _ in range(_TURNS))
        yield f"{name}, from the command's start", f"{first:.2f} s"

    cores = sorted(os.sched_getaffinity(0))
    one, two = (_command("diagnose", "--json", *lab, cores=cores[:n]).seconds for n in (1, 2))
    yield (
        f"{len(lab)} lab photos on one core, and on two",
        f"{one:.1f} s and {two:.1f} s: {one / two:.2f}x",
    )
    yield from _against_others(lab[::3], sheet_of_twelve(data, 600))

    served = {"256 px": sets[FIELD][:_SMALL_PHOTOS], "12 MP": sets[LARGE][:_LARGE_PHOTOS]}
    for size, paths in served.items():
        yield f"The server's peak memory with {CLIENTS} clients, at {size}", _server_peak(paths)

    for count in _FOLDER_SIZES:
        run = _on_copies(lab, count)
        yield (
            f"A folder of {count:,} photos, with `--fast`",
            f"first result at {run.first:.1f} s, all at {run.seconds:.0f} s, "
            f"{run.megabytes:.0f} MB",
        )


def _against_others(lab: list[Path], sheet: Path) -> Iterator[tuple[str, str]]:
    versions = ROOT / "services", models.earlier_version()
    yield (
        "A whole diagnosis of a lab photo: ours, and version 0.2.0's",
        _side_by_side(*(partial(_diagnosis_seconds, each, lab) for each in versions)),
    )
    meter, plantcv = SeverityMeter.load(), programs_of("PlantCV") / "python"
    for name, paths in {"a lab photo": lab, "12 leaves at 600 dpi": [sheet]}.items():
        photos = [from_memory(Image.open(path)) for path in paths]
        yield (
            f"The severity of {name}: ours, and PlantCV's naive Bayes",
            _side_by_side(
                partial(_severity_seconds, meter, photos),
                partial(_script_seconds, plantcv, "on_plantcv.py", paths),
            ),
        )


def _command(*arguments: object, cores: list[int] | None = None) -> Run:
    pinned = ["taskset", "-c", ",".join(map(str, cores))] if cores else []
    command, start = [*pinned, servers.COMMAND, *map(str, arguments)], time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        first, peak = None, 0.0
        for number, _ in enumerate(process.stdout):
            first = first or time.perf_counter() - start
            if number % 20 == 0:
                with suppress(IndexError):  # A process that has ended reports no memory.
                    peak = _peak_megabytes(process)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return Run(first, time.perf_counter() - start, peak)


def _peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


def _side_by_side(ours: Callable[[], _Seconds], theirs: Callable[[], _Seconds]) -> str:
    """Let the two sides take turns, and format each one's median CPU and elapsed times."""
    times = 1000 * np.median([(ours(), theirs()) for _ in range(_TURNS)], axis=0)
    return "; ".join(
        f"{kind} {own:.0f} ms and {other:.0f} ms"
        for kind, (own, other) in zip(("CPU", "elapsed"), times.T, strict=True)
    )


def _script_seconds(python: Path | str, script: str, paths: list[Path], **env: str) -> _Seconds:
    command = [python, ROOT / "benchmarks" / "peers" / script, *paths]
    cpu, elapsed = map(float, subprocess.check_output(command, env=os.environ | env).split())
    return cpu, elapsed


def _diagnosis_seconds(package: Path, paths: list[Path]) -> _Seconds:
    return _script_seconds(sys.executable, "on_leafscope.py", paths, PYTHONPATH=str(package))


def _severity_seconds(meter: SeverityMeter, photos: list[Pixels]) -> _Seconds:
    cpu, start = time.process_time(), time.perf_counter()
    for pixels in photos:
        measure_photo(Photo.of(pixels), meter)
    return (time.process_time() - cpu) / len(photos), (time.perf_counter() - start) / len(photos)


def _server_peak(paths: list[Path]) -> str:
    with servers.server() as server, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(Client(server.address).diagnose, paths))
        return f"{_peak_megabytes(server.processes['all in one']):.0f} MB"


def _on_copies(paths: list[Path], count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            shutil.copyfile(paths[number % len(paths)], Path(folder, f"{number:05}.jpg"))
        return _command("diagnose", "--fast", "--json", folder)
