"""A gRPC server with health checks and reflection."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from leafscope.errors import SetupError
from leafscope.rpc.connection import MESSAGE_LIMIT
from leafscope.rpc.interceptor import CallInterceptor
from leafscope.rpc.servicers import Servicer
from leafscope.v1.classification_pb2_grpc import add_ClassificationServiceServicer_to_server
from leafscope.v1.gateway_pb2_grpc import add_GatewayServiceServicer_to_server
from leafscope.v1.severity_pb2_grpc import add_SeverityServiceServicer_to_server

_SERVICES: dict[str, tuple[str, Callable[[Servicer, grpc.aio.Server], None]]] = {
    "gateway": ("leafscope.v1.GatewayService", add_GatewayServiceServicer_to_server),
    "classification": (
        "leafscope.v1.ClassificationService",
        add_ClassificationServiceServicer_to_server,
    ),
    "severity": ("leafscope.v1.SeverityService", add_SeverityServiceServicer_to_server),
}


@asynccontextmanager
async def grpc_server(
    names: list[str], servicer: Servicer, host: str, port: int, drain_seconds: int
) -> AsyncIterator[int]:
    """Serve the named services and give the port. Calls in progress may finish on the way out."""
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

    try:
        port = server.add_insecure_port(f"{host}:{port}")
    except RuntimeError as error:
        raise SetupError(
            f"cannot listen on {host}:{port}; choose another --port or --host"
        ) from error
    await server.start()
    try:
        yield port
    finally:
        await checks.enter_graceful_shutdown()
        await server.stop(drain_seconds)
