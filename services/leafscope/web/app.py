"""The routes: thin adapters over the API that gRPC serves."""

import io
import json
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any

from google.protobuf.json_format import ParseDict, ParseError
from google.protobuf.message import Message
from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from swagger_ui_bundle import swagger_ui_path

from leafscope import results
from leafscope.errors import InvalidInputError, for_caller
from leafscope.gateway.api import LocalApi
from leafscope.rpc.workers import Workers
from leafscope.tables import row_writer
from leafscope.v1.classification_pb2 import ClassifyRequest, DescribeModelRequest, ExplainRequest
from leafscope.v1.gateway_pb2 import DiagnoseRequest, DiagnoseResponse, Refusal
from leafscope.v1.severity_pb2 import MeasureRequest
from leafscope.web.forms import body_of, message_from
from leafscope.web.openapi import openapi

_STATIC = Path(__file__).with_name("static")
_HTTP_STATUSES = {3: 400, 4: 504, 8: 429, 14: 503}
_PAGE_HEADERS = {"Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:"}


def web_app(api: LocalApi, workers: Workers) -> Starlette:
    """HTTP calls wait in the same queue as gRPC ones."""
    calls: dict[str, tuple[type[Message], Callable[[Any], Message]]] = {
        "/v1/diagnose": (DiagnoseRequest, api.diagnose),
        "/v1/classify": (ClassifyRequest, api.classify),
        "/v1/measure": (MeasureRequest, api.measure),
        "/v1/explain": (ExplainRequest, api.explain),
        "/v1/model": (DescribeModelRequest, api.describe_model),
    }

    def route(path: str) -> Route:
        kind, handler = calls[path]
        takes_photo = "image" in kind.DESCRIPTOR.fields_by_name

        async def call(request: Request) -> Response:
            message = await message_from(request, kind) if takes_photo else kind()
            request.state.image_id = getattr(message, "image_id", "")
            return _json(await workers.run(handler, message))

        return Route(path, _guarded(call), methods=["POST" if takes_photo else "GET"])

    async def table(request: Request) -> Response:
        body = b"".join([chunk async for chunk in body_of(request)])
        return Response(await workers.run(_csv, body), media_type="text/csv")

    described = openapi({path: kind for path, (kind, _) in calls.items()})
    return Starlette(
        routes=[
            *map(route, calls),
            Route("/v1/table", _guarded(table), methods=["POST"]),
            Route("/openapi.json", lambda _: JSONResponse(described)),
            Route("/", lambda _: FileResponse(_STATIC / "index.html", headers=_PAGE_HEADERS)),
            Route("/docs", lambda _: FileResponse(_STATIC / "docs.html")),
            Mount("/static", StaticFiles(directory=_STATIC)),
            Mount("/swagger", StaticFiles(directory=swagger_ui_path)),
        ]
    )


def _guarded(
    endpoint: Callable[[Request], Awaitable[Response]],
) -> Callable[[Request], Awaitable[Response]]:
    async def guarded(request: Request) -> Response:
        try:
            return await endpoint(request)
        except ClientDisconnect:
            return Response(status_code=400)
        except Exception as error:
            shown = for_caller(error)
            refused = results.refusal(getattr(request.state, "image_id", ""), shown)
            return _json(refused, _HTTP_STATUSES.get(shown.code, 500))

    return guarded


def _json(message: Message, status: int = 200) -> Response:
    return Response(results.as_json(message) + "\n", status, media_type="application/json")


def _csv(lines: bytes) -> str:
    """What `diagnose --csv` writes, from the JSON lines that /v1/diagnose gave."""
    write_row = row_writer(file := io.StringIO(), results.DIAGNOSIS_COLUMNS)
    try:
        for document in map(json.loads, lines.splitlines()):
            result = Refusal() if "error" in document else DiagnoseResponse()
            ParseDict(document, result)
            write_row(results.cells(result))
    except (ValueError, TypeError, IndexError, RecursionError, ParseError) as error:
        raise InvalidInputError("send the answers of /v1/diagnose, one on each line") from error
    return file.getvalue()
