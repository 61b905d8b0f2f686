"""One server process: loads its models, listens, and drains on a signal."""

import asyncio
import logging
import multiprocessing
from contextlib import AsyncExitStack

from leafscope.config.settings import Backends, Listening
from leafscope.gateway.api import LocalApi
from leafscope.security.keys import ApiKeys
from leafscope.security.tls import ServerTls
from leafscope.server.admission import Admission
from leafscope.server.forking import STOP_SIGNALS
from leafscope.server.grpc_server import grpc_server
from leafscope.server.interceptor import CallInterceptor
from leafscope.server.limits import Limits
from leafscope.server.readiness import GroupReadiness, Readiness
from leafscope.server.servicers import Servicer
from leafscope.server.sockets import listener
from leafscope.server.web.app import web_app
from leafscope.server.web.http_server import http_server
from leafscope.server.web.operations import operations_app
from leafscope.telemetry.exposition import Exposition

_BEHIND_THE_GATEWAY = ["classification", "severity", "augmentation"]


def backends_of(service: str) -> list[str]:
    """Name the backends that a service needs: the gateway needs all, and any other its own."""
    return _BEHIND_THE_GATEWAY if service == "gateway" else [service]


async def serve(
    service: str,
    api: LocalApi,
    backends: Backends,
    listening: Listening,
    group: GroupReadiness,
    number: int,
) -> None:
    """Run a service until SIGTERM or SIGINT. The gateway also serves the others' APIs, and HTTP."""
    services = list(dict.fromkeys([service, *backends_of(service)]))
    for backend in backends_of(service):
        getattr(api, backend)  # Loaded now, so that a bad bundle stops the start.
    if backends.feedback:
        _ = api.feedback  # Likewise for a folder that cannot be written.
    classifies = "classification" in services and not backends.classification_server
    readiness = Readiness(
        services,
        lambda: api.classification.describe_model().model if classifies else "",
        group,
        number,
    )
    limits = Limits(listening.max_upload_mb * 10**6, listening.upload_timeout)
    admission, keys = Admission(backends, listening.queue, limits), ApiKeys(listening.api_keys)
    tls = ServerTls(listening.tls, listening.mutual_tls) if listening.tls else None
    host = f"[{listening.host.strip('[]')}]" if ":" in listening.host else listening.host

    shared, stopping = listening.processes > 1, _stop_event()
    # They stop in the reverse order: first unready, then drained, and metrics last.
    async with AsyncExitStack() as parts:
        places = []
        if listening.metrics_port is not None:
            app = operations_app(lambda: readiness.ready, Exposition(listening.processes))
            port = await parts.enter_async_context(
                http_server(
                    app, listener(host, listening.metrics_port, "--metrics-port", shared=shared)
                )
            )
            places.append(f"metrics on http://{host}:{port}")
        http, grpc = AsyncExitStack(), AsyncExitStack()
        parts.push_async_callback(_drain_together, http, grpc)
        if service == "gateway":
            app = web_app(api, admission, keys)
            port = await http.enter_async_context(
                http_server(
                    app, listener(host, listening.http_port, "--http-port", shared=shared), tls
                )
            )
            places.append(f"HTTP on http{'s' if tls else ''}://{host}:{port}")
        port = await grpc.enter_async_context(
            grpc_server(
                services,
                Servicer(api, admission),
                CallInterceptor(keys, admission),
                readiness.checks,
                (host, listening.port),
                tls,
                limits.message_bytes,
                shares_port=shared,
            )
        )
        places.append(f"gRPC on {host}:{port}")
        await parts.enter_async_context(readiness.watched())
        role = "all in one" if service == "gateway" and classifies else service
        if shared:
            role += f" (process {number + 1} of {listening.processes})"
        logging.getLogger(__name__).info("serving %s: %s", role, ", ".join(reversed(places)))
        await stopping.wait()


def _stop_event() -> asyncio.Event:
    """Make an event that is set by a stop signal, or by the death of the forking process."""
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()
    for each in STOP_SIGNALS:
        loop.add_signal_handler(each, stopping.set)
    if parent := multiprocessing.parent_process():

        def orphaned() -> None:
            loop.remove_reader(parent.sentinel)
            stopping.set()

        loop.add_reader(parent.sentinel, orphaned)
    return stopping


async def _drain_together(*servers: AsyncExitStack) -> None:
    await asyncio.gather(*(each.aclose() for each in servers))
