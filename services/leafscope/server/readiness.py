"""Tracks whether this process can answer calls, for gRPC health checks and for probes."""

import asyncio
import logging
import mmap
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from leafscope.errors import OverloadedError, for_caller
from leafscope.server.grpc_server import full_name
from leafscope.telemetry import metrics

_POLL_SECONDS = 1
_SILENT_SECONDS = 15
_log = logging.getLogger(__name__)


class GroupReadiness:
    """Shares readiness among a server's processes. Make it before they are forked.

    A caller cannot choose among them, so the server is ready only while all are. One that has
    stopped reporting, as when its event loop is stuck, is not ready.
    """

    def __init__(self, processes: int) -> None:
        self._ready_until = memoryview(mmap.mmap(-1, 8 * processes)).cast("d")

    def report(self, number: int, ready: bool) -> None:
        """Record whether the process with this number is ready."""
        self._ready_until[number] = time.monotonic() + _SILENT_SECONDS if ready else 0.0

    def others_ready(self, number: int) -> bool:
        """Whether every process but this one is ready."""
        now = time.monotonic()
        return all(until > now for other, until in enumerate(self._ready_until) if other != number)


class Readiness:
    """Reports the process as ready while its classifier, if it has one, can answer.

    `model` gives that classifier's name, or raises. A gateway stays ready when a service behind it
    is down, so that it can tell callers which one. `number` is this process's place in `group`.
    """

    def __init__(
        self, services: list[str], model: Callable[[], str], group: GroupReadiness, number: int
    ) -> None:
        self.checks, self._can_answer = health.aio.HealthServicer(), False
        self._group, self._number = group, number
        self._names, self._model = ["", *map(full_name, services)], model
        self._said = self._model_in_use = ""

    @property
    def ready(self) -> bool:
        """Whether this process and the server's others can all answer."""
        return self._can_answer and self._group.others_ready(self._number)

    @asynccontextmanager
    async def watched(self) -> AsyncIterator[None]:
        """Poll readiness while the block runs, and report "not ready" for good after it."""

        async def poll() -> None:
            while True:
                await asyncio.sleep(_POLL_SECONDS)
                await self._check()

        await self._check()
        polling = asyncio.create_task(poll())
        try:
            yield
        finally:
            polling.cancel()
            self._can_answer = False
            self._group.report(self._number, False)
            await self.checks.enter_graceful_shutdown()

    async def _check(self) -> None:
        await self._ask_model()
        self._group.report(self._number, self._can_answer)
        status = HealthCheckResponse.SERVING if self.ready else HealthCheckResponse.NOT_SERVING
        for name in self._names:
            await self.checks.set(name, status)

    async def _ask_model(self) -> None:
        try:
            news, self._can_answer = await asyncio.to_thread(self._model), True
        except OverloadedError:  # Were a busy pod unready, the others would be busier still.
            return
        except Exception as error:
            news, self._can_answer = str(for_caller(error)), False
        if news == self._said:
            return
        self._said = news
        _log.info("classifying with %s" if self._can_answer else "not ready: %s", news)
        if self._model_in_use:
            metrics.MODEL.labels(self._model_in_use).set(0)
        self._model_in_use = news if self._can_answer else ""
        if self._model_in_use:
            metrics.MODEL.labels(news).set(1)
