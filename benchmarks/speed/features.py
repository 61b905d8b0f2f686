"""Photos a second for each feature through each interface, with callers on the same cores."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import requests

from benchmarks import servers
from benchmarks.speed.photos import LAB, LARGE_LAB
from leafscope.client import Client
from leafscope.execution.parallel import in_parallel
from leafscope_training.dataset.manifest import LabelledPhoto

_Run = Callable[[list[Path]], object]
_COUNTS = {"diagnose": (80, 24), "measure": (120, 32), "explain": (4, 4), "augment": (120, 24)}
_COMMANDS = {"measure": "severity"}


def by_interface(sets: dict[str, list[LabelledPhoto]]) -> dict[str, dict[str, tuple[float, ...]]]:
    """For each feature and interface, the rates on small and on large lab photos."""
    rates: dict[str, dict[str, tuple[float, ...]]] = {}
    with servers.server() as whole, servers.split(augmentation=True) as split:
        for feature, counts in _COUNTS.items():
            inputs = [
                [photo.path for photo in sets[name][:count]]
                for name, count in zip((LAB, LARGE_LAB), counts, strict=True)
            ]
            rates[feature] = {}
            for name, run in _interfaces(feature, whole, split).items():
                run(inputs[0][:2])
                rates[feature][name] = tuple(_rate(run, paths) for paths in inputs)
    return rates


def _interfaces(feature: str, whole: servers.Server, split: servers.Server) -> dict[str, _Run]:
    def through(client: Client) -> _Run:
        call = getattr(client, feature)
        work = (lambda path: [*call(path)]) if feature == "augment" else call
        return lambda paths: [*in_parallel(work, paths)]

    def post(path: Path) -> None:
        files = {"image": path.read_bytes()}
        requests.post(f"{whole.url}/v1/{feature}", files=files).raise_for_status()

    found = {
        "Python": through(Client()),
        "Command, with its start": partial(_command, feature),
        "gRPC": through(Client(whole.address)),
        "gRPC, split": through(Client(split.address)),
    }
    if feature != "augment":
        found["HTTP"] = lambda paths: [*in_parallel(post, paths)]
    if feature == "diagnose":
        found["gRPC stream"] = lambda paths: [*Client(whole.address).diagnose_many(paths)]
    return found


def _command(feature: str, paths: list[Path]) -> None:
    command = [servers.COMMAND, _COMMANDS.get(feature, feature), "--json", *paths]
    with tempfile.TemporaryDirectory() as folder:
        out = ["--out", folder] if feature in ("explain", "augment") else []
        subprocess.run([*command, *out], check=True, capture_output=True)


def _rate(run: _Run, paths: list[Path]) -> float:
    start = time.perf_counter()
    run(paths)
    return len(paths) / (time.perf_counter() - start)
