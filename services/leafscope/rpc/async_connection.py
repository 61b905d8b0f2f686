"""Calls another process with `grpc.aio`. Cancelling a task cancels its call on the server."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import suppress
from typing import Any

import grpc

from leafscope.errors import LeafscopeError, UnavailableError
from leafscope.execution import calls
from leafscope.rpc.connection import Connection


class AsyncConnection:
    """Makes a `Connection`'s calls with asyncio. Its channel must be an `AsyncChannel`."""

    def __init__(self, connection: Connection) -> None:
        self._connection, self._timeout = connection, connection.timeout
        self._metadata = connection.metadata(calls.Call())

    async def call(self, method: Any, request: object) -> Any:
        try:
            return await method(request, timeout=self._timeout, metadata=self._metadata)
        except grpc.RpcError as error:
            raise self._error_for(error) from error

    async def stream(self, method: Any, request: object) -> AsyncGenerator[Any]:
        """Make a server-streaming call, with a timeout for each answer."""
        stream = method(request, metadata=self._metadata)
        try:
            while (message := await self._next(stream)) is not grpc.aio.EOF:
                yield message
        finally:
            stream.cancel()

    async def exchange(self, method: Any, requests: AsyncIterator[object]) -> AsyncGenerator[Any]:
        """Make a bidirectional call with one answer a request. Only answers are timed."""
        stream, due = method(metadata=self._metadata), asyncio.Semaphore(0)
        stream.add_done_callback(lambda _: due.release())

        async def send() -> None:
            with suppress(grpc.RpcError, asyncio.InvalidStateError):  # Reading gives the cause.
                async for request in requests:
                    due.release()
                    await stream.write(request)
                due.release()  # Now the stream's end is due.
                await stream.done_writing()

        sender = asyncio.create_task(send())
        try:
            while await due.acquire() and (message := await self._next(stream)) is not grpc.aio.EOF:
                yield message
        except UnavailableError:
            # If a server ends a stream during a write, grpc.aio may replace its status with
            # INTERNAL. A stream with nothing to write gets the refusal, such as for a wrong key.
            if await stream.code() == grpc.StatusCode.INTERNAL:
                await anext(self.stream(method, iter(())), None)
            raise
        finally:
            stream.cancel()
            sender.cancel()

    async def _next(self, stream: Any) -> Any:
        try:
            async with asyncio.timeout(self._timeout):
                return await stream.read()
        except TimeoutError:
            raise self._connection.late(self._timeout) from None
        except grpc.RpcError as error:
            raise self._error_for(error) from error

    def _error_for(self, error: grpc.RpcError) -> LeafscopeError:
        return self._connection.error_for(error, self._timeout)
