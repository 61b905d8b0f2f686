"""One server process: loads its models, listens, and drains on a signal."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

from leafscope.gateway.api import LocalApi
from leafscope.parallel import usable_cores
from leafscope.rpc.server import grpc_server
from leafscope.rpc.servicers import Servicer
from leafscope.rpc.workers import Workers
from leafscope.settings import Backends
from leafscope.web.app import web_app
from leafscope.web.server import http_server

_DRAIN_SECONDS = 20
_WAITING_THREADS_A_CORE = 8


async def serve(service: str, backends: Backends, host: str, port: int, http_port: int) -> None:
    """Serve until SIGTERM or SIGINT. The gateway also serves those behind it, and HTTP."""
    names = [service, "classification", "severity"] if service == "gateway" else [service]
    api = LocalApi(backends)
    for backend in set(names) - {"gateway"}:
        getattr(api, backend)  # Loaded now, so that a bad bundle stops the start.
    relays = backends.classification_server or backends.severity_server
    workers = Workers(usable_cores() * (_WAITING_THREADS_A_CORE if relays else 1))

    stopping = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(each, stopping.set)
    host = f"[{host.strip('[]')}]" if ":" in host else host
    async with AsyncExitStack() as servers:
        start = servers.enter_async_context
        port = await start(grpc_server(names, Servicer(api, workers), host, port, _DRAIN_SECONDS))
        where = f"gRPC on {host}:{port}"
        if service == "gateway":
            http_port = await start(
                http_server(web_app(api, workers), host, http_port, _DRAIN_SECONDS)
            )
            where += f", HTTP on http://{host}:{http_port}"
        role = "all in one" if len(names) > 1 and not relays else service
        logging.getLogger(__name__).info("serving %s: %s", role, where)
        await stopping.wait()
