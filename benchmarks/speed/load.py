"""Load from h2load. It sends one body, so each photo gets a process of its own."""

import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks.speed.stacks import GRPC, Endpoint
from leafscope_training.dataset.manifest import LabelledPhoto

_LEAST_ANSWER_BYTES = 20


@dataclass(frozen=True)
class Result:
    """Answers a second, and each one's milliseconds."""

    rate: float
    latencies: list[float]


def closed(endpoint: Endpoint, photos: list[LabelledPhoto], clients: int, each: int = 1) -> Result:
    """Each client takes the next photo, and sends it `each` times, one answer after another."""
    with _bodies(endpoint, photos) as bodies, ThreadPoolExecutor(clients) as pool:
        start = time.perf_counter()
        taken = [*pool.map(lambda body: _send(endpoint, body, each), bodies)]
        return _result(taken, start)


def steady(endpoint: Endpoint, photos: list[LabelledPhoto], rate: float) -> Result:
    """Photos arrive at this rate, whatever has been answered."""
    with _bodies(endpoint, photos) as bodies, ThreadPoolExecutor(len(photos)) as pool:
        start, calls = time.perf_counter(), []
        for number, body in enumerate(bodies):
            time.sleep(max(start + number / rate - time.perf_counter(), 0))
            calls.append(pool.submit(_send, endpoint, body, 1))
        return _result([call.result() for call in calls], start)


def _result(taken: list[list[float]], start: float) -> Result:
    latencies = [each for some in taken for each in some]
    return Result(len(latencies) / (time.perf_counter() - start), latencies)


@contextmanager
def _bodies(endpoint: Endpoint, photos: list[LabelledPhoto]) -> Iterator[list[Path]]:
    with tempfile.TemporaryDirectory() as folder:
        bodies = [Path(folder, str(number)) for number in range(len(photos))]
        for body, photo in zip(bodies, photos, strict=True):
            message = endpoint.request(photo.path.read_bytes())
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
