"""Keeps pixel work off the event loop, behind a bounded queue."""

import asyncio
import contextvars
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from leafscope.errors import OverloadedError

_Request = TypeVar("_Request")
_Response = TypeVar("_Response")

MOST_WAITING = 256


class Workers:
    """A pool of threads for one event loop. A call cancelled while it waits is never run."""

    def __init__(self, threads: int) -> None:
        self._pool = ThreadPoolExecutor(threads, "leafscope-worker")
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
