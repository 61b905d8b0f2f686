"""Runs an HTTP application on the event loop that gRPC uses."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from starlette.applications import Starlette

from leafscope.config.settings import DRAIN_SECONDS
from leafscope.security.tls import ServerTls

_PARTING_SECONDS = 1
# Longer than proxies keep an idle connection, or they would send requests into one that closes.
_IDLE_SECONDS = 100


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, tls: ServerTls | None) -> None:
        super().__init__(config)
        self._tls, self._authority = tls, tls and tls.client_authority()

    async def on_tick(self, counter: int) -> bool:
        """When ca.crt changes, make kept-alive callers connect again and so be checked again."""
        if self._tls and (authority := self._tls.client_authority()) != self._authority:
            self._authority = authority
            for connection in list(self.server_state.connections):
                connection.shutdown()
        return await super().on_tick(counter)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # The process stops its servers itself, in order.

    async def part(self) -> None:
        """Ask callers to close their connections, and then exit.

        Closing a kept-alive connection from this end could lose a request that is on its way.
        """
        for headers in (self.config.encoded_headers, self.server_state.default_headers):
            headers.append((b"connection", b"close"))
        if self.server_state.connections:
            await asyncio.sleep(_PARTING_SECONDS)
        self.should_exit = True


@asynccontextmanager
async def http_server(
    app: Starlette, listener: socket.socket, tls: ServerTls | None = None
) -> AsyncIterator[int]:
    """Serve an application, and yield the port. On exit, calls in progress may finish."""
    # Without this, a small answer waits 40 ms for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_config=None,
        log_level="warning",
        lifespan="off",
        server_header=False,
        timeout_keep_alive=_IDLE_SECONDS,
        timeout_graceful_shutdown=DRAIN_SECONDS - _PARTING_SECONDS,
        ssl_context_factory=(lambda *_: tls.for_http()) if tls else None,
    )
    server = _Server(config, tls)
    running = asyncio.create_task(server.serve([listener]))
    try:
        yield listener.getsockname()[1]
    finally:
        await server.part()
        await running
