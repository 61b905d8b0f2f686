"""The gateway's HTTP routes, which are thin adapters over the API that gRPC serves."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import Any

from google.protobuf.message import Message
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Scope
from swagger_ui_bundle import swagger_ui_path

from leafscope.errors import DeadlineError, InvalidInputError, LeafscopeError, UnauthenticatedError
from leafscope.gateway.api import LocalApi
from leafscope.messages import results
from leafscope.messages.refusals import refusal
from leafscope.rpc.request_ids import REQUEST_ID
from leafscope.security.keys import ApiKeys
from leafscope.server.admission import Admission
from leafscope.server.interruption import unless_interrupted
from leafscope.server.web import page_calls
from leafscope.server.web.bodies import body_of, media_type, watch_caller, whole
from leafscope.server.web.forms import Form, form_fields, read_form
from leafscope.server.web.json_bodies import parse_json
from leafscope.server.web.openapi import openapi
from leafscope.server.web.tables import csv_of
from leafscope.telemetry.observation import observed, request_id_in
from leafscope.telemetry.results import record_results
from leafscope.v1.classification_pb2 import ClassifyRequest, DescribeModelRequest, ExplainRequest
from leafscope.v1.gateway_pb2 import DiagnosePlantRequest, DiagnoseRequest, SendFeedbackRequest
from leafscope.v1.severity_pb2 import MeasureRequest

_STATIC = Path(__file__).with_name("static")
_HTTP_STATUSES = {3: 400, 4: 408, 8: 429, 14: 503, 16: 401}
# A browser must ask before it reuses a file, or after an upgrade it could mix two versions.
_REVALIDATE = {"Cache-Control": "no-cache"}
_PAGE_HEADERS = _REVALIDATE | {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:"
}

type _Body = AsyncGenerator[bytes]
type _Endpoint = Callable[[Request, _Body], Awaitable[Response]]


class _PageFiles(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers.update(_REVALIDATE)
        return response


def web_app(api: LocalApi, admission: Admission, keys: ApiKeys) -> Starlette:
    """Build the HTTP application. Its calls share gRPC's admission control and queues."""
    calls: dict[str, tuple[type[Message], Callable[[Any], Message]]] = {
        "/v1/diagnose": (DiagnoseRequest, api.diagnose),
        "/v1/diagnose-plant": (DiagnosePlantRequest, api.diagnose_plant),
        "/v1/classify": (ClassifyRequest, api.classify),
        "/v1/measure": (MeasureRequest, api.measure),
        "/v1/explain": (ExplainRequest, api.explain),
        "/v1/feedback": (SendFeedbackRequest, api.send_feedback),
        "/v1/model": (DescribeModelRequest, api.describe_model),
    }

    async def run[Result](
        request: Request, handler: Callable[[Any], Result], given: object
    ) -> Result:
        work = admission.workers_for(request.state.method).run(handler, given)
        return await unless_interrupted(work, watch_caller(request))

    async def read(request: Request, body: _Body, kind: type[Message]) -> Message:
        if media_type(request) != "application/json":
            return (await read_form(request, body)).message(kind)
        if request.query_params:
            raise InvalidInputError("with a JSON body, give the options in it and not in the URL")
        return await run(request, partial(parse_json, kind), await whole(body))

    def route(path: str) -> Route:
        kind, handler = calls[path]
        takes_photo = "image" in form_fields(kind)

        async def call(request: Request, body: _Body) -> Response:
            if kind is SendFeedbackRequest:
                _refuse_other_sites(request)
            message = await read(request, body, kind) if takes_photo else kind()
            request.state.image_id = getattr(message, "image_id", "")
            record_results(response := await run(request, handler, message))
            return _json(response)

        guarded = _guarded(kind.DESCRIPTOR.name.removesuffix("Request"), call, admission, keys)
        return Route(path, guarded, methods=["POST" if takes_photo else "GET"])

    async def table(request: Request, body: _Body) -> Response:
        lines = await whole(body)
        write = partial(csv_of, rows=request.query_params.get("rows", "photos"))
        return Response(await run(request, write, lines), media_type="text/csv")

    def page_route(method: str, handler: Callable[[LocalApi, Form], object]) -> Route:
        async def call(request: Request, body: _Body) -> Response:
            form = await read_form(request, body)
            return JSONResponse(await run(request, partial(handler, api), form))

        guarded = _guarded(method, call, admission, keys)
        return Route(f"/v1/page/{method.lower()}", guarded, methods=["POST"])

    described = openapi({path: kind for path, (kind, _) in calls.items()})
    return Starlette(
        routes=[
            *map(route, calls),
            Route("/v1/table", _guarded("Table", table, admission, keys), methods=["POST"]),
            page_route("Diagnose", page_calls.diagnose),
            page_route("Teach", page_calls.teach),
            Route("/openapi.json", lambda _: JSONResponse(described)),
            Route("/", lambda _: FileResponse(_STATIC / "index.html", headers=_PAGE_HEADERS)),
            Route("/docs", lambda _: FileResponse(_STATIC / "docs.html")),
            Mount("/static", _PageFiles(directory=_STATIC)),
            Mount("/swagger", StaticFiles(directory=swagger_ui_path)),
        ]
    )


def _guarded(
    method: str, endpoint: _Endpoint, admission: Admission, keys: ApiKeys
) -> Callable[[Request], Awaitable[Response]]:
    """Surround an endpoint with a key check, admission, telemetry, and errors as JSON."""

    async def guarded(request: Request) -> Response:
        request.state.method, request_id = method, request_id_in(request.headers)
        try:
            with observed(method, request.headers, request_id, admission.memory):
                keys.check(request.headers)
                with admission.admitted(method) as reserve:
                    response = await endpoint(request, body_of(request, reserve, admission.limits))
        except LeafscopeError as error:
            error.__traceback__ = None  # Its frames hold the photo, in a cycle that is freed late.
            response = _refusal(getattr(request.state, "image_id", ""), error)
        response.headers[REQUEST_ID] = request_id
        return response

    return guarded


def _refuse_other_sites(request: Request) -> None:
    """Refuse a cross-site request: any page could otherwise post feedback to a keyless server."""
    if request.headers.get("sec-fetch-site") in ("cross-site", "same-site"):
        raise InvalidInputError("feedback is not taken from the pages of other sites")


def _refusal(image_id: str, error: LeafscopeError) -> Response:
    status = 501 if error.reason == "FEEDBACK_OFF" else _HTTP_STATUSES.get(error.code, 500)
    response = _json(refusal(image_id, error), status)
    if isinstance(error, UnauthenticatedError):  # For "Basic", a browser would open its own box.
        response.headers["WWW-Authenticate"] = "Bearer"
    if isinstance(error, DeadlineError):  # Only an upload times out, and it may never finish.
        response.headers["Connection"] = "close"
    return response


def _json(message: Message, status: int = 200) -> Response:
    return Response(results.as_json(message) + "\n", status, media_type="application/json")
