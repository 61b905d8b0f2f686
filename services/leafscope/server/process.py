"""One server process: loads its models, listens, and drains on a signal."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

from leafscope.config.settings import Backends, Listening
from leafscope.gateway.api import LocalApi
from leafscope.security.keys import ApiKeys
from leafscope.security.tls import ServerTls
from leafscope.server.admission import Admission
from leafscope.server.grpc_server import grpc_server
from leafscope.server.interceptor import CallInterceptor
from leafscope.server.limits import Limits
from leafscope.server.readiness import Readiness
from leafscope.server.servicers import Servicer
from leafscope.server.web.app import web_app
from leafscope.server.web.http_server import http_server
from leafscope.server.web.operations import operations_app

_BEHIND_THE_GATEWAY = ["classification", "severity", "augmentation"]


async def serve(service: str, backends: Backends, listening: Listening) -> None:
    """Run a service until SIGTERM or SIGINT. The gateway also serves the others' APIs, and HTTP."""
    behind = _BEHIND_THE_GATEWAY if service == "gateway" else []
    services, api = [service, *behind], LocalApi(backends)
    for backend in behind or services:
        getattr(api, backend)  # Loaded now, so that a bad bundle stops the start.
    if backends.feedback:
        _ = api.feedback  # Likewise for a folder that cannot be written.
    classifies = "classification" in services and not backends.classification_server
    readiness = Readiness(
        services, lambda: api.classification.describe_model().model if classifies else ""
    )
    limits = Limits(listening.max_upload_mb * 10**6, listening.upload_timeout)
    admission, keys = Admission(backends, listening.queue, limits), ApiKeys(listening.api_keys)
    tls = ServerTls(listening.tls, listening.mutual_tls) if listening.tls else None
    host = f"[{listening.host.strip('[]')}]" if ":" in listening.host else listening.host

    stopping = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(each, stopping.set)
    # They stop in the reverse order: first unready, then drained, and metrics last.
    async with AsyncExitStack() as parts:
        places = []
        if listening.metrics_port is not None:
            app = operations_app(lambda: readiness.ready)
            port = await parts.enter_async_context(
                http_server(app, (host, listening.metrics_port), "--metrics-port")
            )
            places.append(f"metrics on http://{host}:{port}")
        http, grpc = AsyncExitStack(), AsyncExitStack()
        parts.push_async_callback(_drain_together, http, grpc)
        if service == "gateway":
            app = web_app(api, admission, keys)
            port = await http.enter_async_context(
                http_server(app, (host, listening.http_port), "--http-port", tls)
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
            )
        )
        places.append(f"gRPC on {host}:{port}")
        await parts.enter_async_context(readiness.watched())
        role = "all in one" if behind and classifies else service
        logging.getLogger(__name__).info("serving %s: %s", role, ", ".join(reversed(places)))
        await stopping.wait()


async def _drain_together(*servers: AsyncExitStack) -> None:
    await asyncio.gather(*(each.aclose() for each in servers))
