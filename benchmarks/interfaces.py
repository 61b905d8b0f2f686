"""Diagnoses a second through each interface, with the callers on the server's own cores."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import requests
from servers import COMMAND, server

from leafscope.client import Client
from leafscope.imaging import read, resize
from leafscope.imaging.messages import jpeg
from leafscope.parallel import in_parallel
from leafscope_training.dataset.manifest import read_manifest


def photo_sets(data: Path, scratch: Path) -> dict[str, list[Path]]:
    val = [photo for photo in read_manifest(data) if photo.split == "val"]
    lab, field = ([p.path for p in val if p.setting == each][::5] for each in ("lab", "field"))
    for path in lab[::5]:
        (scratch / path.name).write_bytes(jpeg(resize(read(path), 3464, 3464)))
    return {"Lab, 256 px": lab, "Field, 256 px": field, "Lab, 12 MP": [*scratch.iterdir()]}


def interfaces(address: str, url: str) -> dict[str, Callable[[list[Path]], object]]:
    local, remote = Client(), Client(address)

    def post(path: Path) -> None:
        requests.post(f"{url}/v1/diagnose", files={"image": path.read_bytes()}).raise_for_status()

    return {
        "Python, in-process": lambda paths: [*local.diagnose_many(paths)],
        "Command, with its start": lambda paths: subprocess.run(
            [COMMAND, "diagnose", "--json", *paths], check=True, capture_output=True
        ),
        "gRPC": lambda paths: [*in_parallel(remote.diagnose, paths)],
        "gRPC stream": lambda paths: [*remote.diagnose_many(paths)],
        "HTTP": lambda paths: [*in_parallel(post, paths)],
    }


def rate(run: Callable[[list[Path]], object], paths: list[Path]) -> str:
    run(paths[:6])
    start = time.perf_counter()
    run(paths)
    return f"{len(paths) / (time.perf_counter() - start):.0f}"


def main(data: Path) -> None:
    with server() as running, tempfile.TemporaryDirectory() as scratch:
        sets = photo_sets(data, Path(scratch))
        print(f"| Interface | {' | '.join(sets)} |\n| --- |{' ---: |' * len(sets)}")
        for name, run in interfaces(running.address, running.url).items():
            print(f"| {name} | {' | '.join(rate(run, paths) for paths in sets.values())} |")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
