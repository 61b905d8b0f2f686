"""Tracks whether this process can answer calls, for gRPC health checks and for probes."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from grpc_health.v1 import health
from grpc_health.v1.health_pb2 import HealthCheckResponse

from leafscope.errors import OverloadedError, for_caller
from leafscope.server.grpc_server import full_name
from leafscope.telemetry import metrics

_POLL_SECONDS = 1
_log = logging.getLogger(__name__)


class Readiness:
    """Reports the process as ready while its classifier, if it has one, can answer.

    `model` gives that classifier's name, or raises. A gateway stays ready when a service behind it
    is down, so that it can tell callers which one.
    """

    def __init__(self, services: list[str], model: Callable[[], str]) -> None:
        self.checks, self.ready = health.aio.HealthServicer(), False
        self._names, self._model = ["", *map(full_name, services)], model
        self._said = ""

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
            self.ready = False
            await self.checks.enter_graceful_shutdown()

    async def _check(self) -> None:
        try:
            news, self.ready = await asyncio.to_thread(self._model), True
        except OverloadedError:  # Were a busy pod unready, the others would be busier still.
            return
        except Exception as error:
            news, self.ready = str(for_caller(error)), False
        if news != self._said:
            self._said = news
            _log.info("classifying with %s" if self.ready else "not ready: %s", news)
            metrics.MODEL.clear()
            if self.ready:
                metrics.MODEL.labels(news).set(1)
        status = HealthCheckResponse.SERVING if self.ready else HealthCheckResponse.NOT_SERVING
        for name in self._names:
            await self.checks.set(name, status)
