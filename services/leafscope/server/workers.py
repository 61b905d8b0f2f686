"""Runs pixel work on threads, off the event loop, behind a bounded queue."""

import asyncio
import contextvars
import os
import sys
import time
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from leafscope.errors import OverloadedError
from leafscope.execution import calls
from leafscope.telemetry import metrics

# The wait in the queue is only an estimate, and a call that misses its deadline wastes its work.
_WAIT_MARGIN = 1.5
_NICENESS = 15


def at_capacity() -> OverloadedError:
    """Make the error for a call that the server has no room for."""
    return OverloadedError("the server is at capacity; retry after a short wait")


class Workers:
    """A pool of threads for one event loop, with a slot for each call that it can run or queue.

    Threads with `low_priority` get a core only when no other thread wants it.
    """

    def __init__(self, name: str, threads: int, queue: int, *, low_priority: bool = False) -> None:
        self._pool = ThreadPoolExecutor(threads, name, _lower_priority if low_priority else None)
        self._threads, self._slots = threads, threads + queue
        self._slots_taken = self._jobs = 0
        self._usual_seconds = 0.0
        self._depth_gauge = metrics.QUEUE_DEPTH.labels(name)
        self._admitted_gauge = metrics.ADMITTED_CALLS.labels(name)

    @contextmanager
    def slot(self) -> Iterator[None]:
        """Hold a slot. Refuses a call that finds none, or whose deadline would pass as it waits."""
        if self._slots_taken >= self._slots or self._would_answer_too_late():
            raise at_capacity()
        self._slots_taken += 1
        try:
            with self._admitted_gauge.track_inprogress():
                yield
        finally:
            self._slots_taken -= 1

    async def run[Request, Response](
        self, handler: Callable[[Request], Response], request: Request
    ) -> Response:
        """Call the handler on a thread. If this is cancelled while it waits, it is never called.

        If the handler has begun, cancelling returns only when it ends, so that the call keeps its
        reservation for as long as it uses memory.
        """

        def timed() -> Response:
            start = time.monotonic()
            metrics.STEP_SECONDS.labels("queue").observe(start - queued)
            response = handler(request)
            self._usual_seconds += (time.monotonic() - start - self._usual_seconds) / 20
            return response

        queued = time.monotonic()
        job = self._pool.submit(contextvars.copy_context().run, timed)
        self._add_jobs(1)
        try:
            return await asyncio.wrap_future(job)
        except asyncio.CancelledError:
            if not job.cancel():
                calls.current().end()
                await asyncio.gather(asyncio.wrap_future(job), return_exceptions=True)
            raise
        finally:
            self._add_jobs(-1)

    async def iterate[Request, Response](
        self, handler: Callable[[Request], Iterator[Response]], request: Request
    ) -> AsyncIterator[Response]:
        """Run a generator on the threads, one response at a time, taking turns with other calls."""
        responses = handler(request)
        while (response := await self.run(lambda _: next(responses, None), request)) is not None:
            yield response

    def _add_jobs(self, count: int) -> None:
        self._jobs += count
        self._depth_gauge.set(max(self._jobs - self._threads, 0))

    def _would_answer_too_late(self) -> bool:
        if (waiting := self._jobs - self._threads) < 0:
            return False
        wait = (waiting + 1) / self._threads * self._usual_seconds
        return _WAIT_MARGIN * wait + self._usual_seconds > calls.current().seconds_left


def _lower_priority() -> None:
    if sys.platform == "linux":  # Only there is niceness a thread's own, and its children's.
        os.nice(_NICENESS)
