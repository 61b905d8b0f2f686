"""Answers a client's calls in this process."""

import asyncio
from collections.abc import AsyncGenerator, Iterator
from pathlib import Path
from typing import Any, cast

from leafscope.client.options import ClientKeywords
from leafscope.client.rpcs import Rpc
from leafscope.client.threads import iterate_on_threads
from leafscope.config.extras import require_models
from leafscope.config.settings import Backends
from leafscope.v1.gateway_pb2 import DiagnoseManyResponse, DiagnoseRequest

_FILES = ("finder", "classifier", "segmenter", "rules", "generator")


def backends_in(options: ClientKeywords) -> Backends:
    """The bundles and rules that a client's options name."""
    given = cast("dict[str, Any]", options)
    files: dict[str, Any] = {name: Path(given[name]) for name in _FILES if given.get(name)}
    return Backends(style_network=options.get("style_network", Backends.style_network), **files)


class Local:
    """Runs the models here. It keeps no log, so it has no use for a request id."""

    def __init__(self, options: ClientKeywords) -> None:
        require_models("running the models in this process, with no server,")
        from leafscope.config.libraries import allow_large_photos
        from leafscope.gateway.api import LocalApi

        allow_large_photos()
        self._api = LocalApi(backends_in(options))

    def call[Response](self, rpc: Rpc[Response], request: object, request_id: str) -> Response:
        return cast("Response", getattr(self._api, rpc.handler)(request))

    def stream[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> Iterator[Response]:
        return cast("Iterator[Response]", getattr(self._api, rpc.handler)(request))

    def diagnose_many(
        self, requests: Iterator[DiagnoseRequest], request_id: str
    ) -> Iterator[DiagnoseManyResponse]:
        return self._api.diagnose_many(requests)

    def close(self) -> None:
        """There is nothing to release."""


class AsyncLocal:
    """Runs the models on the event loop's default threads, where a call cannot be stopped."""

    def __init__(self, options: ClientKeywords) -> None:
        self._local = Local(options)

    async def call[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> Response:
        return await asyncio.to_thread(self._local.call, rpc, request, request_id)

    def stream[Response](
        self, rpc: Rpc[Response], request: object, request_id: str
    ) -> AsyncGenerator[Response]:
        return iterate_on_threads(self._local.stream(rpc, request, request_id))

    def diagnose_many(
        self, requests: Iterator[DiagnoseRequest], request_id: str
    ) -> AsyncGenerator[DiagnoseManyResponse]:
        return iterate_on_threads(self._local.diagnose_many(requests, request_id))

    async def close(self) -> None:
        """There is nothing to release."""
