"""Gathers a server's metrics for Prometheus, from its one process or from all of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial

import psutil
from prometheus_client import REGISTRY, Metric, ProcessCollector, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from leafscope.telemetry import metrics


@dataclass(frozen=True)
class Exposition:
    """Collects the metrics of a server that has this many `processes`."""

    processes: int

    def text(self) -> bytes:
        """The metrics in Prometheus's text format."""
        return generate_latest(self)

    def collect(self) -> Iterator[Metric]:
        (model,) = metrics.MODEL.describe()
        for family in REGISTRY.collect() if self.processes == 1 else _of_all_processes():
            if family.name == model.name:  # An earlier model's series can only be set to 0.
                family.samples = [each for each in family.samples if each.value]
            yield family


def _of_all_processes() -> Iterable[Metric]:
    """Leafscope's own metrics, summed, and the memory and CPU time of each process by its pid."""
    usage: dict[str, Metric] = {}
    for sibling in psutil.Process().parent().children():
        pid = str(sibling.pid)
        for own in ProcessCollector(pid=partial(str, pid), registry=None).collect():
            family = usage.setdefault(own.name, Metric(own.name, own.documentation, own.type))
            family.samples += [each._replace(labels={"pid": pid}) for each in own.samples]
    return [*MultiProcessCollector(None).collect(), *usage.values()]  # type: ignore[no-untyped-call]
