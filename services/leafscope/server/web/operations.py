"""Serves metrics and health probes, on a port that takes no photos and so needs no key or TLS."""

from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_LATEST
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from leafscope.telemetry.exposition import Exposition


def operations_app(is_ready: Callable[[], bool], exposition: Exposition) -> Starlette:
    """Build the application for /metrics, /livez and /readyz.

    They run on the event loop, so a probe notices when the loop is stuck.
    """

    async def metrics(_: Request) -> Response:
        return Response(exposition.text(), media_type=CONTENT_TYPE_LATEST)

    async def live(_: Request) -> Response:
        return Response()

    async def ready(_: Request) -> Response:
        return Response(status_code=200 if is_ready() else 503)

    return Starlette(
        routes=[Route("/metrics", metrics), Route("/livez", live), Route("/readyz", ready)]
    )
