"""How well the command and the server use the machine: cores, start-up, memory and scale."""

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
from benchmarks.speed.environments import ROOT, programs_of
from benchmarks.speed.photos import FIELD, LAB, LARGE_FIELD, LARGE_LAB
from benchmarks.speed.serving import CLIENTS
from leafscope.client import Client
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging import read
from leafscope.imaging.photo import Photo
from leafscope.severity.service import SeverityMeter
from leafscope_training.dataset.manifest import LabelledPhoto

_Sets = dict[str, list[LabelledPhoto]]


@dataclass(frozen=True)
class Run:
    """Seconds to a command's first line and to its end, and its peak memory."""

    first: float
    seconds: float
    megabytes: float


def start_up() -> Iterator[tuple[str, str]]:
    """How long the command takes to give its first line."""
    sample = ROOT / "docs" / "images" / "synthetic-leaf.jpg"
    for name, arguments in (("`--help`", ["--help"]), ("One diagnosis", ["diagnose", sample])):
        first = median(_command(*arguments).first for _ in range(5))
        yield f"{name}, from the command's start", f"{first:.2f} s"


def findings(sets: _Sets) -> Iterator[tuple[str, str]]:
    """What was measured, and the result."""
    yield from start_up()
    folders = [sets[name][0].path.parent for name in (LAB, FIELD)]
    cores = sorted(os.sched_getaffinity(0))
    one, two = (_command("diagnose", "--json", *folders, cores=cores[:n]).seconds for n in (1, 2))
    yield "240 photos on one core, and on two", f"{one:.1f} s and {two:.1f} s: {one / two:.2f}x"

    for name in (LARGE_LAB, LARGE_FIELD):
        ours = _command("diagnose", *[sets[name][0].path.parent, *_paths(sets[name]) * 2]).seconds
        ours, loop = ours / 3 / len(sets[name]), _pillow_loop(_paths(sets[name]))
        yield (
            f"{name}, for each photo: `diagnose` on all cores, and a Pillow loop that only resizes",
            f"{1000 * ours:.0f} ms and {1000 * loop:.0f} ms: {loop / ours:.1f}x",
        )

    ours, theirs = _severity_seconds(_paths(sets[LAB]), cores[0])
    yield (
        "Severity of a lab photo on one core: ours, and PlantCV's naive Bayes",
        f"{1000 * ours:.1f} ms and {1000 * theirs:.1f} ms: {theirs / ours:.1f}x",
    )
    for names in ((LAB, FIELD), (LARGE_LAB, LARGE_FIELD)):
        photos = [photo for name in names for photo in sets[name]]
        size = "12 MP" if LARGE_LAB in names else "256 px"
        yield f"The server's peak memory with {CLIENTS} clients, at {size}", _server_peak(photos)

    for count in (1000, 10_000):
        run = _on_copies(_paths(sets[LAB]), count)
        yield (
            f"A folder of {count:,} photos, with `--fast`",
            f"first result at {run.first:.1f} s, all at {run.seconds:.0f} s, "
            f"{run.megabytes:.0f} MB",
        )


def _paths(photos: list[LabelledPhoto]) -> list[Path]:
    return [photo.path for photo in photos]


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


def _pillow_loop(paths: list[Path]) -> float:
    start = time.perf_counter()
    for path in paths:
        with Image.open(path) as image:
            image.convert("RGB").resize((224, 224))
    return (time.perf_counter() - start) / len(paths)


def _severity_seconds(paths: list[Path], core: int) -> tuple[float, float]:
    script = ROOT / "benchmarks" / "peers" / "on_plantcv.py"
    command = ["taskset", "-c", str(core), programs_of("PlantCV") / "python", script, *paths]
    meter, photos, ours, theirs = SeverityMeter.load(), [*map(read, paths)], [], []
    for _ in range(3):
        theirs.append(float(subprocess.check_output(command)))
        start = time.perf_counter()
        for pixels in photos:
            measure_photo(Photo.of(pixels), meter)
        ours.append((time.perf_counter() - start) / len(photos))
    return median(ours), median(theirs)


def _server_peak(photos: list[LabelledPhoto]) -> str:
    with servers.server() as server, ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(Client(server.address).diagnose, _paths(photos)))
        return f"{_peak_megabytes(server.processes['all in one']):.0f} MB"


def _on_copies(paths: list[Path], count: int) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        for number in range(count):
            shutil.copyfile(paths[number % len(paths)], Path(folder, f"{number:05}.jpg"))
        return _command("diagnose", "--fast", "--json", folder)
