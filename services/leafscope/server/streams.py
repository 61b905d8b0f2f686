"""Answers streams of photos in order, within the threads and bytes that all streams share.

A stream that finds no room is slowed, unless too many large photos wait already. Calls have their
own slots and bytes, so any number of busy streams leaves room for them.
"""

import asyncio
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass

from leafscope.server.workers import Workers, at_capacity
from leafscope.telemetry import metrics

# One slow photo holds back the answers after it, so a stream needs more photos than threads.
_AHEAD_A_PLACE = 2


@dataclass(frozen=True)
class Streamed[Request]:
    """One request of a stream, for whose `size` in bytes `Streams.reserve` has waited."""

    request: Request
    size: int


type Receive[Request] = Callable[[], Awaitable[Streamed[Request] | None]]
"""Reads a stream's next request, or gives None at its end."""


class Streams:
    """Runs the photos of all streams on the workers, within limits that they share.

    At most `places` photos are worked on at a time, and `total_bytes` are held.
    """

    def __init__(self, workers: Workers, places: int, total_bytes: int) -> None:
        self._workers, self._most_unanswered = workers, _AHEAD_A_PLACE * places
        self._places = asyncio.Semaphore(places)
        self._total_bytes, self._reserved_bytes, self._waiting_bytes = total_bytes, 0, 0
        self._turn, self._released = asyncio.Lock(), asyncio.Event()
        self._reserved_gauge = metrics.RESERVED_BYTES.labels("streams")

    async def reserve(self, size: int) -> None:
        """Wait, in turn, until a request of this size fits. `answer` releases its bytes.

        A request that waits is already in memory, so only `total_bytes` more may wait.
        """
        if self._waiting_bytes and self._waiting_bytes + size > self._total_bytes:
            raise at_capacity()
        self._waiting_bytes += size
        try:
            async with self._turn:
                while self._reserved_bytes and self._reserved_bytes + size > self._total_bytes:
                    self._released.clear()
                    await self._released.wait()
                self._reserved_bytes += size
                self._reserved_gauge.inc(size)
        finally:
            self._waiting_bytes -= size

    async def answer[Request, Response](
        self, handler: Callable[[Streamed[Request]], Response], receive: Receive[Request]
    ) -> AsyncGenerator[Response]:
        """Yield the handler's answer to each request, while later ones are read and worked on."""
        answers: asyncio.Queue[asyncio.Task[Response] | None] = asyncio.Queue()
        unanswered = asyncio.Semaphore(self._most_unanswered)

        async def work(streamed: Streamed[Request]) -> Response:
            async with self._places:
                return await self._workers.run(handler, streamed)

        async def start_next() -> bool:
            await unanswered.acquire()
            if not (streamed := await receive()):
                return False
            size, task = streamed.size, asyncio.create_task(work(streamed))
            task.add_done_callback(lambda _: self._release(size))
            answers.put_nowait(task)
            return True

        async def read_ahead() -> None:
            while await start_next():
                pass

        reader = asyncio.create_task(read_ahead())
        reader.add_done_callback(lambda _: answers.put_nowait(None))
        try:
            while answer := await answers.get():
                yield await answer
                unanswered.release()
            await reader
        finally:
            reader.cancel()
            while not answers.empty():
                if answer := answers.get_nowait():
                    answer.cancel()

    def _release(self, size: int) -> None:
        self._reserved_bytes -= size
        self._reserved_gauge.dec(size)
        self._released.set()
