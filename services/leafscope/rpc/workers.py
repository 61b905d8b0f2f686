"""Keeps pixel work off the event loop, behind a bounded queue."""

import asyncio
import contextvars
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from leafscope.errors import OverloadedError

_Request = TypeVar("_Request")
_Response = TypeVar("_Response")

MOST_WAITING = 256
_AHEAD_A_THREAD = 4


class Workers:
    """A pool of threads for one event loop. A call cancelled while it waits is never run."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "leafscope-worker")
        self._threads = threads
        self._places = threads + MOST_WAITING

    async def run(self, handler: Callable[[_Request], _Response], request: _Request) -> _Response:
        if self._places == 0:
            raise OverloadedError("the server is at capacity; retry after a short wait")
        self._places -= 1
        try:
            work = self._pool.submit(contextvars.copy_context().run, handler, request)
            return await asyncio.wrap_future(work)
        finally:
            self._places += 1

    async def stream(
        self, handler: Callable[[_Request], _Response], requests: AsyncIterator[_Request]
    ) -> AsyncIterator[_Response]:
        """Answer in order, each as soon as it is ready, reading ahead just enough to stay busy."""
        answers: asyncio.Queue[asyncio.Task[_Response] | None] = asyncio.Queue()
        room = asyncio.Semaphore(min(_AHEAD_A_THREAD * self._threads, MOST_WAITING // 4))

        async def read() -> None:
            async for request in requests:
                await room.acquire()
                answers.put_nowait(asyncio.create_task(self.run(handler, request)))

        reader = asyncio.create_task(read())
        reader.add_done_callback(lambda _: answers.put_nowait(None))
        try:
            while answer := await answers.get():
                yield await answer
                room.release()
            await reader
        finally:
            reader.cancel()
            while not answers.empty():
                if answer := answers.get_nowait():
                    answer.cancel()
