"""Classification on each stack, with each model. A model's stacks take turns in every repeat."""

import re
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean, median

import numpy as np

from benchmarks import servers
from benchmarks.speed import load, stacks
from benchmarks.speed.environments import PEERS
from benchmarks.speed.photos import LAB, LARGE_LAB
from benchmarks.speed.stacks import Endpoint
from leafscope.client import Client
from leafscope.execution.parallel import in_parallel, usable_cores
from leafscope_training.dataset.manifest import LabelledPhoto

OURS, NO_SERVER = "Leafscope, gRPC", "No server"
CLIENTS = 4 * usable_cores()
_REPEATS = 3
_LOAD_SHARE = 0.7
_Sets = dict[str, list[LabelledPhoto]]


@dataclass(frozen=True)
class Model:
    """Every `stride`th photo is sent `each` times, so that a run lasts a few seconds."""

    name: str
    folder: Path
    stride: int
    each: int


@dataclass
class Row:
    """One stack with one model. The figures are by set of photos."""

    model: str
    stack: str
    settings: str = ""
    rates: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    accuracy: dict[str, float] = field(default_factory=dict)
    alone_ms: dict[str, float] = field(default_factory=dict)
    p99_ms: dict[str, float] = field(default_factory=dict)

    def rate(self, photos: str) -> float:
        return median(self.rates[photos])


def compare(models: list[Model], sets: _Sets) -> list[Row]:
    """The baseline comes first, since the best peer's rate with it sets the equal load."""
    rows: list[Row] = []
    for model in models:
        # A single network takes as long on a field photo as on a lab one.
        timed = sets if model.name in ("baseline", "default") else _only(sets, LAB, LARGE_LAB)
        with _started(model, sets[LAB]) as started:
            _check(model, started, sets)
            rows += [row for row, _ in started]
            if model.name != "baseline":
                rows.append(Row(model.name, NO_SERVER, accuracy=rows[-1].accuracy))
            for name, photos in timed.items():
                print(f"{model.name}: {name}", file=sys.stderr)
                _time_throughput(model, started, rows[-1], name, photos)
                if timed is sets:
                    _time_latency(started, rows, name, photos)
    return rows


def best_peer(rows: list[Row], model: str, photos: str) -> Row:
    peers = [row for row in rows if row.model == model and row.stack in PEERS]
    return max(peers, key=lambda row: row.rate(photos))


def _only(sets: _Sets, *names: str) -> _Sets:
    return {name: sets[name] for name in names}


@contextmanager
def _started(model: Model, photos: list[LabelledPhoto]) -> Iterator[list[tuple[Row, Endpoint]]]:
    with ExitStack() as running:
        started = [_best_layout(name, model, photos, running) for name in PEERS]
        fast = model.name == "fast"
        if model.name != "baseline":
            server = running.enter_context(servers.server("--classifier", str(model.folder)))
            started.append((Row(model.name, OURS), stacks.over_grpc(server, fast)))
            started.append((Row(model.name, "Leafscope, HTTP"), stacks.over_http(server, fast)))
        if model.name == "default":
            split = stacks.over_grpc(running.enter_context(servers.split()), fast)
            started.append((Row(model.name, "Leafscope, split"), split))
        yield started


def _best_layout(
    name: str, model: Model, photos: list[LabelledPhoto], running: ExitStack
) -> tuple[Row, Endpoint]:
    """A process for each core or a thread for each, whichever a short trial favours."""
    trials, cores, sample = [], usable_cores(), photos[0].path.read_bytes()
    for layout, counts in {"processes": (cores, 1), "threads": (1, cores)}.items():
        own = running.enter_context(ExitStack())
        endpoint = own.enter_context(stacks.peer(name, model.name, model.folder, *counts, sample))
        load.closed(endpoint, photos[:CLIENTS], CLIENTS)
        rate = load.closed(endpoint, photos[:: 2 * model.stride], CLIENTS, model.each).rate
        trials.append((rate, layout, endpoint, own))
    slower, (_, layout, endpoint, _) = sorted(trials, key=lambda trial: trial[0])
    slower[3].close()
    return Row(model.name, name, layout), endpoint


def _check(model: Model, started: list[tuple[Row, Endpoint]], sets: _Sets) -> None:
    """One stack's answers give the accuracy, and every other must agree on a sample of them."""
    known = [each.label for each in Client().describe_model().labels]
    label = re.compile("|".join(sorted(known, key=len, reverse=True)).encode())

    def answers(endpoint: Endpoint, photos: list[LabelledPhoto]) -> list[str]:
        with ThreadPoolExecutor(CLIENTS) as pool:
            asked = pool.map(lambda photo: endpoint.ask(photo.path.read_bytes()), photos)
            return [label.findall(each)[0].decode() for each in asked]

    for name, photos in sets.items():
        given = answers(started[0][1], photos)
        accuracy = fmean(each == photo.label for each, photo in zip(given, photos, strict=True))
        for row, endpoint in started:
            row.accuracy[name] = accuracy
            if answers(endpoint, photos[::10]) != given[::10]:
                raise RuntimeError(f"{row.stack} gives other answers with {model.name} on {name}")


def _time_throughput(
    model: Model,
    started: list[tuple[Row, Endpoint]],
    last: Row,
    name: str,
    photos: list[LabelledPhoto],
) -> None:
    large = "MP" in name
    photos = photos[:: min(model.stride, 2) if large else model.stride]
    each = (1 if model.name in ("baseline", "default") else 3) if large else model.each
    client, contents = None, [photo.path.read_bytes() for photo in photos] * each
    if last.stack == NO_SERVER:
        client = Client(classifier=model.folder)
        _in_process(client, model, contents[:16])
    for _ in range(_REPEATS):
        for row, endpoint in started:
            row.rates[name].append(load.closed(endpoint, photos, CLIENTS, each).rate)
        if client:
            last.rates[name].append(_in_process(client, model, contents))


def _in_process(client: Client, model: Model, contents: list[bytes]) -> float:
    start = time.perf_counter()
    list(in_parallel(lambda each: client.classify(each, fast=model.name == "fast"), contents))
    return len(contents) / (time.perf_counter() - start)


def _time_latency(
    started: list[tuple[Row, Endpoint]], rows: list[Row], name: str, photos: list[LabelledPhoto]
) -> None:
    best = best_peer(rows, "baseline", name)
    for row, endpoint in started:
        if row is best or row.stack == OURS:
            row.alone_ms[name] = fmean(load.closed(endpoint, photos[:16], 1).latencies)
            loaded = load.steady(endpoint, photos[:100], _LOAD_SHARE * best.rate(name))
            row.p99_ms[name] = float(np.percentile(loaded.latencies, 99))
