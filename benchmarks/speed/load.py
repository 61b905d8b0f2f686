"""Sends photos to a serving stack with h2load, and times the answers.

h2load sends only one body, so each photo gets a process of its own.
"""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed import stacks
from benchmarks.speed.stacks import GRPC, Endpoint
from leafscope.execution.parallel import usable_cores
from leafscope.models.bundle import Bundle

CLIENTS = 4 * usable_cores()
_LEAST_ANSWER_BYTES = 20


@dataclass(frozen=True)
class Result:
    """A load test's answers a second, and each answer's latency in milliseconds."""

    rate: float
    latencies: list[float]


def closed(endpoint: Endpoint, photos: list[Path], each: int = 1) -> Result:
    """Run a closed loop: each client takes the next photo, and sends it `each` times in turn."""
    with _bodies(endpoint, photos) as bodies, ThreadPoolExecutor(CLIENTS) as pool:
        start = time.perf_counter()
        taken = [*pool.map(lambda body: _send(endpoint, body, each), bodies)]
        return _result(taken, start)


def steady(endpoint: Endpoint, photos: list[Path], rate: float) -> Result:
    """Run an open loop: send photos at this rate, without waiting for answers."""
    with _bodies(endpoint, photos) as bodies, ThreadPoolExecutor(len(photos)) as pool:
        start, calls = time.perf_counter(), []
        for number, body in enumerate(bodies):
            time.sleep(max(start + number / rate - time.perf_counter(), 0))
            calls.append(pool.submit(_send, endpoint, body, 1))
        return _result([call.result() for call in calls], start)


def best_labels(endpoint: Endpoint, photos: Sequence[Path]) -> list[str]:
    """Ask for each photo, and read the first label in the answer, whatever its format."""
    known = [each.label for each in Bundle.named("classifier").manifest.labels]
    label = re.compile("|".join(sorted(known, key=len, reverse=True)).encode())
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = pool.map(lambda photo: endpoint.ask(photo.read_bytes()), photos)
        return [label.findall(each)[0].decode() for each in answers]


@contextmanager
def in_best_layout(
    name: str, model: str, folder: Path, photos: list[Path], each: int = 1
) -> Iterator[tuple[Endpoint, str]]:
    """Start a peer with a process for each core or a thread for each, whichever is faster."""
    trials, cores, sample = [], usable_cores(), photos[0].read_bytes()
    with ExitStack() as running:
        for layout, counts in {"processes": (cores, 1), "threads": (1, cores)}.items():
            own = running.enter_context(ExitStack())
            endpoint = own.enter_context(stacks.peer(name, model, folder, *counts, sample))
            closed(endpoint, photos[:CLIENTS])
            trials.append(
                (closed(endpoint, photos[: 3 * CLIENTS], each).rate, layout, endpoint, own)
            )
        slower, (_, layout, endpoint, _) = sorted(trials, key=lambda trial: trial[0])
        slower[3].close()
        yield endpoint, layout


def _result(taken: list[list[float]], start: float) -> Result:
    latencies = [each for some in taken for each in some]
    return Result(len(latencies) / (time.perf_counter() - start), latencies)


@contextmanager
def _bodies(endpoint: Endpoint, photos: list[Path]) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory() as folder:
        bodies = [Path(folder, str(number)) for number in range(len(photos))]
        for body, photo in zip(bodies, photos, strict=True):
            message = endpoint.request(photo.read_bytes())
            frame = b"\0" + len(message).to_bytes(4) if endpoint.content_type == GRPC else b""
            body.write_bytes(frame + message)
        yield bodies


def _send(endpoint: Endpoint, body: Path, count: int) -> list[float]:
    protocol = ["-H", "te: trailers"] if endpoint.content_type == GRPC else ["--h1"]
    log, url = body.with_suffix(".log"), f"http://{endpoint.address}{endpoint.path}"
    command = ["h2load", f"-n{count}", "-d", body, f"--log-file={log}", *protocol, url]
    printed = subprocess.check_output(
        [*command, "-H", f"content-type: {endpoint.content_type}"], text=True
    )
    # A gRPC error has the status 200 too, but no data.
    received = int(re.findall(r"\((\d+)\) data", printed)[0])
    if f"{count} 2xx" not in printed or received < _LEAST_ANSWER_BYTES * count:
        raise RuntimeError(f"{url} failed:\n{printed}")
    return [int(line.split()[2]) / 1000 for line in log.read_text().splitlines()]
