"""Times out gRPC uploads, and stops some of them when memory runs short.

gRPC takes in at most 64 kB of a message until it is asked to read, and then buffers all of it
without telling its size. Reserving the largest size for each read would let three idle streams or
slow callers fill the server. So the memory of reads that are under way is measured instead.
"""

import asyncio
import ctypes
import gc
import platform
import time
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, cast

import grpc
import psutil

from leafscope.errors import DeadlineError
from leafscope.execution.parallel import usable_cores
from leafscope.server.limits import Limits
from leafscope.server.workers import at_capacity
from leafscope.telemetry import metrics

type Context = grpc.aio.ServicerContext[Any, Any]

_POLL_SECONDS = 0.02
_TURN_SECONDS = 0.25
_LONG_TURN_SECONDS = 1
_CALM_POLLS = 3000
_NOTABLE_BYTES = 16_000_000
_ALWAYS_SPARED = 2
_BURST = 4


def upload_timed_out(limits: Limits) -> DeadlineError:
    """The error for a caller whose upload has stalled."""
    return DeadlineError(
        f"the upload stalled or was too slow for this server's limit of {limits.upload_seconds:g} "
        "s; send it again, or send a smaller photo",
        reason="UPLOAD_TIMEOUT",
    )


class Uploads:
    """Tracks the gRPC reads in progress, and the memory they use. Make it after models load."""

    def __init__(self, limits: Limits) -> None:
        gc.freeze()  # Collections are then quick, since they pass over all that is loaded by now.
        self._limits, self._process = limits, psutil.Process()
        self._began: dict[asyncio.Timeout, float] = {}
        self._reading = asyncio.Event()
        # Growth is measured from recent calm moments, since some models load only when first used.
        self._baseline = self._memory()
        self._calm_memory = deque([self._baseline], _CALM_POLLS)
        self._turns = asyncio.Semaphore(usable_cores())
        self._watching = asyncio.create_task(self._watch())

    @asynccontextmanager
    async def under_way(self, *, timed: bool) -> AsyncIterator[None]:
        """Track a read while the block runs, and stop it if it stalls or memory runs short.

        A stream's read is not `timed`, since its caller may have nothing to send.
        """
        try:
            async with (
                asyncio.timeout(self._limits.upload_seconds if timed else None) as stalled,
                self._turn(),
                asyncio.timeout(None) as stopped,
            ):
                self._began[stopped] = time.monotonic()
                self._reading.set()
                try:
                    with metrics.UPLOADS.track_inprogress():
                        yield
                finally:
                    self._began.pop(stopped, None)
        except TimeoutError:
            raise upload_timed_out(self._limits) if stalled.expired() else at_capacity() from None

    async def read(self, context: Context) -> bytes | None:
        """A call's next message, or None if there is no more. Call it within `under_way`."""

        async def whole() -> bytes | None:
            content = await context.read()
            if content is grpc.aio.EOF:
                return None
            if len(content) > _NOTABLE_BYTES:  # Many may end at once, each with two copies.
                _return_freed_memory()
            return cast("bytes", content)

        # gRPC never frees a message that arrives for a cancelled read, so the read runs to its end.
        reading = asyncio.create_task(whole())
        reading.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(reading)

    @asynccontextmanager
    async def _turn(self) -> AsyncIterator[None]:
        """In a burst of reads, or once memory is half used, begin only a few at a time.

        Copying a large message holds up the event loop, and with it the watch, while gRPC goes on
        filling every read that has begun. A read that is slow gives its turn away, and does so
        later when memory is short.
        """
        recent = time.monotonic() - _TURN_SECONDS
        in_burst = sum(began > recent for began in self._began.values()) >= _BURST
        if not in_burst and self._memory() < self._baseline + self._limits.growth_bytes / 2:
            yield
            return
        await self._turns.acquire()
        is_tight = self._memory() > self._baseline + 1.25 * self._limits.growth_bytes
        turn = asyncio.create_task(asyncio.sleep(_LONG_TURN_SECONDS if is_tight else _TURN_SECONDS))
        turn.add_done_callback(lambda _: self._turns.release())
        try:
            yield
        finally:
            turn.cancel()

    async def _watch(self) -> None:
        """Poll the process's memory, and stop half of the slow reads when it grows too far."""
        lowest = self._memory()
        while self._began or await self._reading.wait():
            self._reading.clear()
            await asyncio.sleep(_POLL_SECONDS)
            slow, memory = self._slow_reads(), self._memory()
            lowest = min(lowest, memory)
            if len(slow) <= _ALWAYS_SPARED:
                self._calm_memory.append(memory)
                self._baseline = min(self._calm_memory)
                continue
            # The reads that were spared may be idle streams, so only new growth stops more.
            line = max(self._baseline + self._limits.growth_bytes, lowest + _NOTABLE_BYTES)
            if memory <= line:
                continue
            _return_freed_memory()
            if (lowest := self._memory()) > line:
                for read in slow[: len(slow) // 2]:
                    del self._began[read]
                    read.reschedule(0)

    def _slow_reads(self) -> list[asyncio.Timeout]:
        """List the slow reads in the order to stop them: the overdue, and then the newest.

        The newest have the least to lose. A small photo arrives before the next poll, so small
        calls go on through a flood.
        """
        now = time.monotonic()
        ages = {read: now - began for read, began in self._began.items()}
        slow = [read for read, age in ages.items() if age > _POLL_SECONDS]
        return sorted(slow, key=lambda read: (ages[read] < self._limits.upload_seconds, ages[read]))

    def _memory(self) -> int:
        return int(self._process.memory_info().rss)


def _return_freed_memory() -> None:
    """Make glibc return freed memory to the system: it would keep gRPC's small upload buffers."""
    gc.collect()  # The traceback of a stopped or refused call holds its photo in a cycle.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
