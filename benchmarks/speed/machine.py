"""Measures how the command and the server use the machine: cores, start-up and memory."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil
from PIL import Image

from benchmarks import servers
from benchmarks.speed import report
from benchmarks.speed.environments import ROOT, programs_of
from benchmarks.speed.load import CLIENTS
from benchmarks.speed.photos import FIELD, LAB, LARGE, photo_sets, sheet_of_twelve
from leafscope.client import Client
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging.decoding import from_memory
from leafscope.imaging.photo import Photo
from leafscope.severity.service import SeverityMeter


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
    sets, sample = photo_sets(data), ROOT / "docs" / "images" / "synthetic-leaf.jpg"
    starts = {
        "`--help`": ["--help"],
        "Diagnosing one lab photo": ["diagnose", sets[LAB][0]],
        "Diagnosing the demo's larger photo": ["diagnose", sample],
    }
    for name, arguments in starts.items():
        first = median(_command(*arguments).first for _ in range(5))
        yield f"{name}, from the command's start", f"{first:.2f} s"

    cores = sorted(os.sched_getaffinity(0))
    one, two = (_command("diagnose", "--json", *sets[LAB], cores=cores[:n]).seconds for n in (1, 2))
    yield (
        f"{len(sets[LAB])} lab photos on one core, and on two",
        f"{one:.1f} s and {two:.1f} s: {one / two:.2f}x",
    )
    measured = {"a lab photo": sets[LAB][:24], "12 leaves at 600 dpi": [sheet_of_twelve(data, 600)]}
    for name, paths in measured.items():
        ours, theirs = _severity_seconds(paths)
        yield (
            f"CPU time for the severity of {name}: ours, and PlantCV's naive Bayes",
            f"{1000 * ours:.0f} ms and {1000 * theirs:.0f} ms",
        )
    for size, paths in {"256 px": sets[FIELD], "12 MP": sets[LARGE]}.items():
        yield f"The server's peak memory with {CLIENTS} clients, at {size}", _server_peak(paths)

    for count in (100, 1000):
        run = _on_copies(sets[LAB], count)
        yield (
            f"A folder of {count:,} photos, with `--fast`",
            f"first result at {run.first:.1f} s, all at {run.seconds:.0f} s, "
            f"{run.megabytes:.0f} MB",
        )


def _command(*arguments: object, cores: list[int] | None = None) -> Run:
    pinned = ["taskset", "-c", ",".join(map(str, cores))] if cores else []
    command, start = [*pinned, servers.COMMAND, *map(str, arguments)], time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        first, peak = None, 0.0
        for number, _ in enumerate(process.stdout):
            first = first or time.perf_counter() - start
            if number % 100 == 50:
                peak = _peak_megabytes(process)
    if process.returncode:
        raise RuntimeError(f"{command} failed")
    return Run(first, time.perf_counter() - start, peak)


def _peak_megabytes(process: psutil.Process) -> float:
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) * 1024 / 1e6


def _severity_seconds(paths: list[Path]) -> tuple[float, float]:
    """Our CPU seconds for each decoded photo, and PlantCV's."""
    command = [programs_of("PlantCV") / "python", ROOT / "benchmarks" / "peers" / "on_plantcv.py"]
    meter, ours, theirs = SeverityMeter.load(), [], []
    photos = [from_memory(Image.open(path)) for path in paths]
    for _ in range(3):
        theirs.append(float(subprocess.check_output([*command, *paths])))
        start = time.process_time()
        for pixels in photos:
            measure_photo(Photo.of(pixels), meter)
        ours.append((time.process_time() - start) / len(photos))
    return median(ours), median(theirs)


def _server_peak(paths: list[Path]) -> str:
    with servers.server() as server, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(Client(server.address).diagnose, paths))
        return f"{_peak_megabytes(server.processes['all in one']):.0f} MB"


def _on_copies(paths: list[Path], count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            shutil.copyfile(paths[number % len(paths)], Path(folder, f"{number:05}.jpg"))
        return _command("diagnose", "--fast", "--json", folder)
