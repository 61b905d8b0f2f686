"""Times each feature through each interface, with the callers on the server's own cores."""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import requests

from benchmarks import servers, survey
from benchmarks.speed import report
from benchmarks.speed.photos import (
    LAB,
    LARGE,
    LARGE_SIZE,
    SMALL_SIZE,
    photo_sets,
    resized,
    sheet_of_twelve,
)
from leafscope.client import Client
from leafscope.execution.parallel import in_parallel
from leafscope_training.dataset.rated import rated_photos

_Calls = list[list[Path]]
"""The photos of each call."""
_COMMANDS = {"measure": ["severity"], "diagnose_plant": ["diagnose", "--one-plant"]}
_STROKES = [
    {"tissue": "lesion", "width": 0.03, "points": [(0.47, 0.5)]},
    {"tissue": "healthy", "width": 0.03, "points": [(0.53, 0.5)]},
]


def results(data: Path) -> str:
    """Measure every feature with small and with large inputs, and return the two tables."""
    sets = photo_sets(data)

    def singly(small: int, large: int) -> list[_Calls]:
        return [[[path] for path in some] for some in (sets[LAB][:small], sets[LARGE][:large])]

    features = {
        "`diagnose`": ("diagnose", singly(12, 4)),
        "`measure`": ("measure", singly(12, 4)),
        "`explain`": ("explain", singly(12, 4)),
        "`augment`": ("augment", singly(48, 12)),
        "Sheet of 12": ("diagnose", [[[sheet_of_twelve(data, dpi)]] for dpi in (100, 600)]),
        "Plant of 3": ("diagnose_plant", [[sets[LAB][:3]], [sets[LARGE][:3]]]),
    }
    with servers.server() as whole, servers.split(augmentation=True) as split:
        rates = {title: _rates(*each, whole, split) for title, each in features.items()}
        seconds = list(_teaching_and_survey(data, sets, whole))
    rows = [
        [name, *(each.get(name, "") for each in rates.values())] for name in rates["`diagnose`"]
    ]
    tables = (
        report.table(["Calls a second, small / large", *rates], rows),
        report.table(["Seconds, small / large", "Interface", "Result"], seconds, 2),
    )
    return "\n\n".join(tables)


def _rates(
    method: str, inputs: list[_Calls], whole: servers.Server, split: servers.Server
) -> dict[str, str]:
    """For each interface that offers the method, its rates on small and on large inputs."""
    print(f"timing: {method}", file=sys.stderr)
    interfaces: dict[str, Callable[[_Calls], object]] = {
        "Python": partial(_through, Client(), method),
        "Command, with its start": partial(_by_command, method),
        "gRPC": partial(_through, Client(whole.address), method),
        "gRPC, split": partial(_through, Client(split.address), method),
    }
    if method != "augment":
        url = f"{whole.url}/v1/{method.replace('_', '-')}"
        interfaces["HTTP"] = lambda calls: list(in_parallel(partial(_post, url), calls))
    if method == "diagnose":
        stream = Client(whole.address).diagnose_many
        interfaces["gRPC stream"] = lambda calls: list(stream(path for (path,) in calls))
    rates = {}
    for name, run in interfaces.items():
        run(inputs[0][:2])
        rates[name] = " / ".join(report.number(len(each) / _seconds(run, each)) for each in inputs)
    return rates


def _through(client: Client, method: str, calls: _Calls) -> None:
    def call(paths: list[Path]) -> object:
        answer = getattr(client, method)(paths if method == "diagnose_plant" else paths[0])
        return list(answer) if method == "augment" else answer

    list(in_parallel(call, calls))


def _by_command(method: str, calls: _Calls) -> None:
    out = ["--out", "out"] if method in ("explain", "augment") else []
    paths = [path for each in calls for path in each]
    _command(*_COMMANDS.get(method, [method]), "--json", *paths, *out)


def _post(url: str, paths: list[Path], fields: dict[str, list[str]] | None = None) -> None:
    files = [("image", path.read_bytes()) for path in paths]
    requests.post(url, fields, files=files).raise_for_status()


def _teaching_and_survey(
    data: Path, sets: dict[str, list[Path]], server: servers.Server
) -> Iterator[list[str]]:
    print("timing: teaching and survey", file=sys.stderr)
    sizes, painted = (SMALL_SIZE, LARGE_SIZE), sets[LAB][:2]
    timers = {
        ("Teaching 2 labels, 10 photos each", "Command"): partial(_teach_labels, data),
        ("Teaching lesions from 6 ratings", "Command"): partial(_teach_lesions, data),
        ("Teaching lesions from 2 painted photos", "HTTP"): partial(_paint, server, painted),
    }
    for titles, timer in timers.items():
        yield [*titles, " / ".join(report.number(timer(size)) for size in sizes)]
    times = " / ".join(report.number(_survey(leaves)) for leaves in (5000, 100_000))
    yield ["A trial's report, of 5,000 / 100,000 leaves", "Command", times]


def _teach_labels(data: Path, size: tuple[int, int]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        for condition in sorted((data / "new-crop" / "train").glob("*/*"))[:2]:
            (own := Path(folder, *condition.parts[-2:])).mkdir(parents=True)
            for path in resized(sorted(condition.iterdir())[:10], size):
                shutil.copy(path, own)
        return _seconds(_command, "teach", "labels", folder, "--out", "taught")


def _teach_lesions(data: Path, size: tuple[int, int]) -> float:
    photos = [each for each in rated_photos(data, "test") if each.group == "bean"][:6]
    with tempfile.TemporaryDirectory() as folder:
        lines = ["photo,percent"]
        for photo, path in zip(photos, resized([each.path for each in photos], size), strict=True):
            shutil.copy(path, folder)
            lines.append(f"{path.name},{photo.percent}")
        Path(folder, "ratings.csv").write_text("\n".join(lines))
        return _seconds(_command, "teach", "lesions", folder, "--out", "taught")


def _paint(server: servers.Server, photos: list[Path], size: tuple[int, int]) -> float:
    strokes = {"strokes": [json.dumps(_STROKES)] * len(photos)}
    return _seconds(_post, f"{server.url}/v1/page/teach", resized(photos, size), strokes)


def _survey(leaves: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        survey.write_trial(Path(folder), 10, leaves)
        return survey.measure(Path(folder), "leaves.csv")["seconds"]


def _command(*arguments: str | Path) -> None:
    """Run `leafscope` in an empty folder, which takes whatever it writes."""
    with tempfile.TemporaryDirectory() as folder:
        command = [servers.COMMAND, *arguments]
        if (done := subprocess.run(command, cwd=folder, capture_output=True, text=True)).returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr}")


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start
