"""The port for operators. It takes no photo, so it needs no key, and probes need no TLS."""

from collections.abc import Callable

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route


def operations_app(is_ready: Callable[[], bool]) -> Starlette:
    """/metrics, /livez and /readyz. They run on the event loop, so a stuck one is noticed."""

    async def metrics(_: Request) -> Response:
        return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)

    async def live(_: Request) -> Response:
        return Response()

    async def ready(_: Request) -> Response:
        return Response(status_code=200 if is_ready() else 503)

    return Starlette(
        routes=[Route("/metrics", metrics), Route("/livez", live), Route("/readyz", ready)]
    )
