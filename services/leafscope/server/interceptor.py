"""Wraps every gRPC call in a key check, admission control, telemetry and error handling."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import aclosing
from typing import Any, NoReturn

import grpc
from google.protobuf.message import DecodeError

from leafscope.errors import InvalidInputError, LeafscopeError
from leafscope.execution.calls import CallerLeftError
from leafscope.rpc.request_ids import REQUEST_ID
from leafscope.rpc.statuses import STATUSES
from leafscope.security.keys import ApiKeys
from leafscope.server.admission import Admission, Reserve
from leafscope.server.interruption import unless_interrupted
from leafscope.server.streams import Streamed
from leafscope.server.trailers import trailers_of
from leafscope.server.uploads import Context, Uploads
from leafscope.telemetry.observation import observed, request_id_in
from leafscope.telemetry.results import record_results

_KEY_CHECK_SECONDS = 0.5


class CallInterceptor(grpc.aio.ServerInterceptor):
    """Intercepts Leafscope's own calls. Health checks and reflection pass straight through."""

    def __init__(self, keys: ApiKeys, admission: Admission) -> None:
        self._keys, self._admission = keys, admission
        self._uploads = Uploads(admission.limits)

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/leafscope."):
            return handler
        method = handler_call_details.method.rpartition("/")[2]

        async def serve(_: object, context: Context) -> None:
            await self._serve(method, handler, context)

        # Every call is served as a stream, which looks the same to its caller. gRPC would
        # otherwise read the photo before the call could be refused.
        return grpc.stream_stream_rpc_method_handler(serve, None, handler.response_serializer)

    async def _serve(self, method: str, handler: Any, context: Context) -> None:
        given: Any = context.invocation_metadata() or ()
        headers = {key: value for key, value in given if isinstance(value, str)}
        request_id = request_id_in(headers)
        context.set_trailing_metadata(((REQUEST_ID, request_id),))
        try:
            with observed(
                method, headers, request_id, self._admission.memory, context.time_remaining()
            ):
                self._keys.check(headers)
                if handler.response_streaming:
                    answering = self._answer(method, handler, context)
                    await unless_interrupted(answering, self._watch_key(headers))
                else:
                    await self._answer(method, handler, context)
        except LeafscopeError as error:
            error.__traceback__ = None  # Its frames hold the photo, in a cycle that is freed late.
            # `abort` would keep the call and its buffers until the garbage collector came by.
            context.set_code(STATUSES[error.code])
            context.set_details(str(error))
            context.set_trailing_metadata(((REQUEST_ID, request_id), *trailers_of(error)))

    async def _answer(self, method: str, handler: Any, context: Context) -> None:
        if handler.request_streaming:
            # A full server takes no new stream. One that it has taken needs no slot.
            with self._admission.admitted(method):
                responses = handler.stream_stream(lambda: self._next(handler, context), context)
            await _send_each(responses, context)
            return
        with self._admission.admitted(method) as reserve:
            request = await self._only(handler, context, reserve)
            if handler.response_streaming:
                await _send_each(handler.unary_stream(request, context), context)
                return
            response = await handler.unary_unary(request, context)
            del request
        await _send(response, context)

    async def _only(self, handler: Any, context: Context, reserve: Reserve) -> object:
        async with self._uploads.under_way(timed=True):
            content = await self._uploads.read(context) or b""
        reserve(len(content))
        return _parsed(handler, content)

    async def _next(self, handler: Any, context: Context) -> Streamed[object] | None:
        async with self._uploads.under_way(timed=False):
            if (content := await self._uploads.read(context)) is None:
                return None
            streamed = Streamed(_parsed(handler, content), len(content))
            del content
            await self._admission.streams.reserve(streamed.size)
            return streamed

    async def _watch_key(self, headers: Mapping[str, str]) -> NoReturn:
        """Check the key again and again, so that an open stream ends when its key is withdrawn."""
        while True:
            await asyncio.sleep(_KEY_CHECK_SECONDS)
            self._keys.check(headers)


def _parsed(handler: Any, content: bytes) -> object:
    try:
        return handler.request_deserializer(content)
    except DecodeError as error:
        raise InvalidInputError("the request is not this method's protobuf message") from error


async def _send(response: object, context: Context) -> None:
    try:
        await context.write(response)
    except grpc.aio.InternalError as error:
        raise CallerLeftError from error
    record_results(response)


async def _send_each(responses: Any, context: Context) -> None:
    async with aclosing(responses):
        async for response in responses:
            await _send(response, context)
