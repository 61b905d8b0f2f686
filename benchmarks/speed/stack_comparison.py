"""Times `Classify` with one model on every serving stack, and with no server."""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import servers
from benchmarks.speed import load, models, report, stacks
from benchmarks.speed.environments import PEERS
from benchmarks.speed.photos import LAB, LARGE, photo_sets
from benchmarks.speed.stacks import Endpoint
from leafscope.config.settings import Backends
from leafscope.execution.parallel import in_parallel, usable_cores
from leafscope.gateway.api import LocalApi
from leafscope.models.bundle import SHIPPED
from leafscope.v1.classification_pb2 import ClassifyRequest

_REPEATS = 3
_PHOTOS = {LAB: 32, LARGE: 12}


@dataclass(frozen=True)
class Model:
    """A classifier bundle to time. Without `finds_leaves` it classifies each photo whole."""

    title: str
    folder: Path
    finds_leaves: bool
    sendings: dict[str, int]
    """How often each photo of a set is sent, so that a quick model's run is long enough to time."""


def results(data: Path) -> str:
    """Measure each model on each stack, and return the table."""
    sets = {name: photo_sets(data)[name][:count] for name, count in _PHOTOS.items()}
    compared = [
        Model("Shipped", SHIPPED["classifier"], True, {LAB: 1, LARGE: 1}),
        Model("14-DCNN", models.dcnn(data), False, {LAB: 15, LARGE: 2}),
    ]
    rows = [row for model in compared for row in _rows(model, sets)]
    return report.table(["Model", "Requests a second on", *sets], rows, 2)


def _rows(model: Model, sets: dict[str, list[Path]]) -> Iterator[list[str]]:
    api = LocalApi(Backends(classifier=model.folder, find_leaves=model.finds_leaves))
    _rate_without_server(api, sets[LAB][: load.CLIENTS])  # Loads the models.
    with ExitStack() as running:
        endpoints, columns = _started(model, sets[LAB], running), []
        for name, photos in sets.items():
            print(f"timing: {model.title}, {name}", file=sys.stderr)
            # This also warms each stack up.
            labels = {tuple(load.best_labels(one, photos[::4])) for one in endpoints.values()}
            if len(labels) > 1:
                raise RuntimeError(f"the stacks give different answers with {model.title}")
            each = model.sendings[name]
            timers = [partial(_rate, one, photos, each) for one in endpoints.values()]
            timers.append(partial(_rate_without_server, api, photos * each))
            # The stacks take turns in every repeat.
            repeats = [[timer() for timer in timers] for _ in range(_REPEATS)]
            columns.append([_cell(rates) for rates in zip(*repeats, strict=True)])
    for stack, *cells in zip([*endpoints, "No server"], *columns, strict=True):
        yield [model.title, stack, *cells]


def _started(model: Model, photos: list[Path], running: ExitStack) -> dict[str, Endpoint]:
    endpoints, classifier = {}, f"--classifier={model.folder}"
    for name in PEERS:
        kind = "leaves" if model.finds_leaves else "whole"
        starting = load.in_best_layout(name, kind, model.folder, photos, model.sendings[LAB])
        peer, layout = running.enter_context(starting)
        endpoints[f"{name}, {layout}"] = peer
    if not model.finds_leaves:
        for layout, count in {"one process": 1, "processes": usable_cores()}.items():
            alone = servers.server("classification", classifier, f"--processes={count}")
            endpoints[f"Leafscope, gRPC, {layout}"] = stacks.over_grpc(running.enter_context(alone))
        return endpoints
    server = running.enter_context(servers.server(classifier))
    split = running.enter_context(servers.split(classifier=model.folder))
    return endpoints | {
        "Leafscope, gRPC": stacks.over_grpc(server),
        "Leafscope, HTTP": stacks.over_http(server),
        "Leafscope, split": stacks.over_grpc(split),
    }


def _rate(endpoint: Endpoint, photos: list[Path], each: int) -> float:
    return load.closed(endpoint, photos, each).rate


def _rate_without_server(api: LocalApi, photos: list[Path]) -> float:
    requests = {path: ClassifyRequest(image={"content": path.read_bytes()}) for path in photos}
    start = time.perf_counter()
    list(in_parallel(api.classify, [requests[path] for path in photos]))
    return len(photos) / (time.perf_counter() - start)


def _cell(rates: tuple[float, ...]) -> str:
    return f"{report.number(median(rates))} ±{(max(rates) - min(rates)) / 2 / median(rates):.0%}"
