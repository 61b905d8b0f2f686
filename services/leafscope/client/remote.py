"""Sends a client's calls to a server."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from typing import Any, cast

from leafscope.client.rpcs import DIAGNOSE_MANY, Rpc
from leafscope.client.server import Server
from leafscope.client.threads import iterate_on_threads
from leafscope.rpc.async_connection import AsyncConnection
from leafscope.rpc.channels import AsyncChannel, Channel
from leafscope.v1.gateway_pb2 import DiagnoseManyRequest, DiagnoseManyResponse, DiagnoseRequest


class Remote:
    """Makes blocking gRPC calls to a server."""

    def __init__(self, server: Server) -> None:
        self._server, self._channel = server, Channel(server.address, server.tls)

    def call[Response](self, rpc: Rpc[Response], request: object, request_id: str) -> Response:
        connection = self._server.connection(self._channel, request_id)
        return cast("Response", connection.call(_method(self._channel, rpc), request))

    def stream[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> Iterator[Response]:
        connection = self._server.connection(self._channel, request_id)
        return connection.stream(_method(self._channel, rpc), request)

    def diagnose_many(
        self, requests: Iterator[DiagnoseRequest], request_id: str
    ) -> Iterator[DiagnoseManyResponse]:
        connection = self._server.connection(self._channel, request_id)
        return connection.exchange(_method(self._channel, DIAGNOSE_MANY), _wrapped(requests))

    def close(self) -> None:
        self._channel.close()


class AsyncRemote:
    """Makes `grpc.aio` calls. A channel belongs to one event loop, so the first call opens it."""

    def __init__(self, server: Server) -> None:
        self._server = server
        self._channels: dict[asyncio.AbstractEventLoop, AsyncChannel] = {}

    async def call[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> Response:
        connection, method = self._connect(rpc, request_id)
        return cast("Response", await connection.call(method, request))

    def stream[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> AsyncGenerator[Response]:
        connection, method = self._connect(rpc, request_id)
        return connection.stream(method, request)

    def diagnose_many(
        self, requests: Iterator[DiagnoseRequest], request_id: str
    ) -> AsyncGenerator[DiagnoseManyResponse]:
        connection, method = self._connect(DIAGNOSE_MANY, request_id)
        return connection.exchange(method, iterate_on_threads(_wrapped(requests)))

    async def close(self) -> None:
        if channel := self._channels.pop(asyncio.get_running_loop(), None):
            await channel.aclose()

    def _connect(self, rpc: Rpc[Any], request_id: str) -> tuple[AsyncConnection, Any]:
        loop = asyncio.get_running_loop()
        if not (channel := self._channels.get(loop)):
            channel = AsyncChannel(self._server.address, self._server.tls)
            in_use = {key: each for key, each in self._channels.items() if not key.is_closed()}
            self._channels = in_use | {loop: channel}
        return AsyncConnection(self._server.connection(channel, request_id)), _method(channel, rpc)


def _method(channel: Channel, rpc: Rpc[Any]) -> Any:
    return getattr(channel.stub(rpc.stub), rpc.name)


def _wrapped(requests: Iterator[DiagnoseRequest]) -> Iterator[DiagnoseManyRequest]:
    return (DiagnoseManyRequest(request=each) for each in requests)
