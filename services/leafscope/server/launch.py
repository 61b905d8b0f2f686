"""Starts a server as one process, or as several that share its ports."""

import gc
import math
import os
from contextlib import ExitStack
from dataclasses import replace

import uvloop

from leafscope.config.settings import Backends, Listening
from leafscope.execution.parallel import usable_cores
from leafscope.gateway.api import LocalApi
from leafscope.server import process
from leafscope.server.forking import run_forked
from leafscope.server.readiness import GroupReadiness
from leafscope.server.sockets import listener
from leafscope.telemetry import traces


def launch(service: str, backends: Backends, listening: Listening) -> None:
    """Serve until SIGTERM or SIGINT. Several processes divide the cores and the queue."""
    api, count = LocalApi(backends), listening.processes
    group = GroupReadiness(count)

    def serve(number: int) -> None:
        traces.start_tracing(service)
        uvloop.run(process.serve(service, api, backends, listening, group, number))

    if count == 1:
        serve(0)
        return
    # Loaded before the fork, so that all processes share one checked copy of each file. Connections
    # do not survive a fork, so each process makes its own.
    for backend in process.backends_of(service):
        if backends.runs_here(backend):
            getattr(api, backend)
    gc.freeze()  # Otherwise a child's first collection would copy every page of objects.
    os.environ["LOKY_MAX_CPU_COUNT"] = str(math.ceil(usable_cores() / count))
    listening = replace(
        _with_free_ports(service, listening), queue=math.ceil(listening.queue / count)
    )
    run_forked(serve, count)


def _with_free_ports(service: str, listening: Listening) -> Listening:
    """Choose a port in place of each 0, and refuse one in use: the children would share it."""
    with ExitStack() as held:

        def free(port: int, option: str) -> int:
            return int(held.enter_context(listener(listening.host, port, option)).getsockname()[1])

        metrics_port = listening.metrics_port
        return replace(
            listening,
            port=free(listening.port, "--port"),
            http_port=free(listening.http_port, "--http-port") if service == "gateway" else 0,
            metrics_port=None if metrics_port is None else free(metrics_port, "--metrics-port"),
        )
