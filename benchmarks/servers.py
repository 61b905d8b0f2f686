"""Starts real server processes for the benchmarks."""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil

COMMAND = Path(sys.executable).with_name("leafscope")


@dataclass(frozen=True)
class Server:
    """A running server's gRPC address, HTTP URL and processes."""

    address: str
    url: str
    processes: dict[str, psutil.Process]

    def megabytes(self) -> dict[str, int]:
        return {name: each.memory_info().rss // 10**6 for name, each in self.processes.items()}


@contextmanager
def server(*arguments: str) -> Iterator[Server]:
    """Run one `leafscope serve`, which logs each call to a file as it would in production."""
    with (
        tempfile.NamedTemporaryFile("r") as log,
        Path(log.name).open("w") as sink,
        subprocess.Popen([COMMAND, "serve", *arguments, "--port", "0"], stderr=sink) as process,
    ):
        try:
            while not (
                found := re.search(
                    r'gRPC on ([^,"]+)(?:, HTTP on ([^,"]+))?', Path(log.name).read_text()
                )
            ):
                if process.poll() is not None:
                    raise RuntimeError(log.read())
                time.sleep(0.1)
            name = arguments[0] if arguments and arguments[0].isalpha() else "all in one"
            yield Server(found[1], found[2], {name: psutil.Process(process.pid)})
        finally:
            process.terminate()


@contextmanager
def split(
    *arguments: str, augmentation: bool = False, classifier: Path | None = None
) -> Iterator[Server]:
    """Run the gateway and each service behind it in a process of its own."""
    own = {"classification": [f"--classifier={classifier}"] if classifier else []}
    with ExitStack() as stack:
        behind = {
            name: stack.enter_context(server(name, *arguments, *own.get(name, [])))
            for name in ("classification", "severity", "augmentation")[: 2 + augmentation]
        }
        places = [f"--{name}-server={each.address}" for name, each in behind.items()]
        gateway = stack.enter_context(server("gateway", *places, *arguments))
        for each in behind.values():
            gateway.processes.update(each.processes)
        yield gateway
