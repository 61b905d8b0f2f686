"""Starts a server with health checks and reflection, and drains it on a signal."""

import asyncio
import logging
import signal
from collections.abc import Callable

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from leafscope.errors import SetupError
from leafscope.gateway.api import LocalApi
from leafscope.parallel import usable_cores
from leafscope.rpc.connection import MESSAGE_LIMIT
from leafscope.rpc.interceptor import CallInterceptor
from leafscope.rpc.servicers import Servicer
from leafscope.rpc.workers import Workers
from leafscope.settings import Backends
from leafscope.v1.classification_pb2_grpc import add_ClassificationServiceServicer_to_server
from leafscope.v1.gateway_pb2_grpc import add_GatewayServiceServicer_to_server
from leafscope.v1.severity_pb2_grpc import add_SeverityServiceServicer_to_server

_log = logging.getLogger(__name__)
_DRAIN_SECONDS = 20
_WAITING_THREADS_A_CORE = 8
_SERVICES: dict[str, tuple[str, Callable[[Servicer, grpc.aio.Server], None]]] = {
    "gateway": ("leafscope.v1.GatewayService", add_GatewayServiceServicer_to_server),
    "classification": (
        "leafscope.v1.ClassificationService",
        add_ClassificationServiceServicer_to_server,
    ),
    "severity": ("leafscope.v1.SeverityService", add_SeverityServiceServicer_to_server),
}


async def serve(service: str, backends: Backends, host: str, port: int) -> None:
    """Serve one service until SIGTERM or SIGINT. The gateway serves those behind it too."""
    names = list(_SERVICES) if service == "gateway" else [service]
    api = LocalApi(backends)
    for backend in set(names) - {"gateway"}:
        getattr(api, backend)  # Loaded now, so that a bad bundle stops the start.
    relays = service == "gateway" and (backends.classification_server or backends.severity_server)
    servicer = Servicer(api, Workers(usable_cores() * (_WAITING_THREADS_A_CORE if relays else 1)))

    # With port reuse, a second server would silently take half of the first one's calls.
    options = [MESSAGE_LIMIT, ("grpc.so_reuseport", 0)]
    server = grpc.aio.server(interceptors=[CallInterceptor()], options=options)
    checks = health.aio.HealthServicer()
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for full_name, register in (_SERVICES[name] for name in names):
        register(servicer, server)
        await checks.set(full_name, health_pb2.HealthCheckResponse.SERVING)
    listed = [*(_SERVICES[name][0] for name in names), health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(listed, server)

    host = f"[{host.strip('[]')}]" if ":" in host else host
    try:
        port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError as error:
        raise SetupError(
            f"cannot listen on {host}:{port}; choose another --port or --host"
        ) from error
    stopping = asyncio.Event()
    for each in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(each, stopping.set)
    await server.start()
    _log.info("serving %s on %s:%d", ", ".join(names), host, port)
    await stopping.wait()
    await checks.enter_graceful_shutdown()
    await server.stop(_DRAIN_SECONDS)
