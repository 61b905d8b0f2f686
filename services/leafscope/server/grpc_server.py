"""The gRPC server, with health checks and reflection."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

import grpc
from grpc_health.v1 import health, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from leafscope.config.settings import DRAIN_SECONDS
from leafscope.errors import SetupError
from leafscope.security.tls import ServerTls
from leafscope.server.interceptor import CallInterceptor
from leafscope.server.servicers import Servicer
from leafscope.v1.augmentation_pb2_grpc import add_AugmentationServiceServicer_to_server
from leafscope.v1.classification_pb2_grpc import add_ClassificationServiceServicer_to_server
from leafscope.v1.gateway_pb2_grpc import add_GatewayServiceServicer_to_server
from leafscope.v1.severity_pb2_grpc import add_SeverityServiceServicer_to_server

_REGISTER: dict[str, Callable[[Servicer, grpc.aio.Server], None]] = {
    "gateway": add_GatewayServiceServicer_to_server,
    "classification": add_ClassificationServiceServicer_to_server,
    "severity": add_SeverityServiceServicer_to_server,
    "augmentation": add_AugmentationServiceServicer_to_server,
}
_OPTIONS = [
    # A caller looks for new replicas only when a connection ends. Calls on it may still finish.
    ("grpc.max_connection_age_ms", 30_000),
    ("grpc.http2.min_ping_interval_without_data_ms", 1000),
    ("grpc.keepalive_permit_without_calls", 1),
    # Ends the streams of a caller that has vanished without closing its connection.
    ("grpc.keepalive_time_ms", 60_000),
    # Otherwise gRPC widens its window, and buffers the photos of calls that are then refused.
    ("grpc.http2.bdp_probe", 0),
]


def full_name(service: str) -> str:
    """A service's full protobuf name, which health checks and reflection use."""
    return f"leafscope.v1.{service.title()}Service"


@asynccontextmanager
async def grpc_server(
    services: list[str],
    servicer: Servicer,
    interceptor: CallInterceptor,
    checks: health.aio.HealthServicer,
    address: tuple[str, int],
    tls: ServerTls | None,
    message_bytes: int,
    *,
    shares_port: bool,
) -> AsyncIterator[int]:
    """Serve the named services, and yield the port. On exit, calls in progress may finish."""
    options = [
        *_OPTIONS,
        ("grpc.max_receive_message_length", message_bytes),
        # By gRPC's default, a second server would silently take half of the first one's calls.
        ("grpc.so_reuseport", int(shares_port)),
    ]
    server = grpc.aio.server(interceptors=[interceptor], options=options)
    health_pb2_grpc.add_HealthServicer_to_server(checks, server)
    for name in services:
        _REGISTER[name](servicer, server)
    listed = [*map(full_name, services), health.SERVICE_NAME, reflection.SERVICE_NAME]
    reflection.enable_server_reflection(listed, server)

    where = "{}:{}".format(*address)
    try:
        port = (
            server.add_secure_port(where, tls.for_grpc())
            if tls
            else server.add_insecure_port(where)
        )
    except RuntimeError as error:
        raise SetupError(f"cannot listen on {where}; choose another --port or --host") from error
    await server.start()
    try:
        yield port
    finally:
        await server.stop(DRAIN_SECONDS)
