"""What surrounds every gRPC call: a key check, admission, telemetry, and errors as statuses."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

import grpc
from google.protobuf.message import DecodeError

from leafscope.errors import InvalidInputError, LeafscopeError
from leafscope.rpc.statuses import NO_RETRY, OUR_ERROR, STATUSES
from leafscope.security.keys import ApiKeys
from leafscope.telemetry.observation import REQUEST_ID, count_outcome, observed, request_id_in

_Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"


class CallInterceptor(grpc.aio.ServerInterceptor):
    """Leaves health checks and reflection alone. `admit` may refuse a method for overload."""

    def __init__(self, keys: ApiKeys, admit: Callable[[str], None]) -> None:
        self._keys, self._admit = keys, admit

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/leafscope."):
            return handler
        method = handler_call_details.method.rpartition("/")[2]

        # Every request is taken as a stream, so that a call is refused before its photo is read.
        # gRPC's own iterator would hold the photo until the garbage collector came by.
        async def request_in(context: _Context) -> object:
            if handler.request_streaming:
                return (_parsed(handler, content) async for content in _contents(context))
            return _parsed(handler, await context.read() or b"")

        async def one(_: object, context: _Context) -> object:
            async with self._guarded(method, context):
                response = await handler.unary_unary(await request_in(context), context)
                count_outcome(response)
                return response

        async def many(_: object, context: _Context) -> None:
            answer = handler.stream_stream or handler.unary_stream
            async with self._guarded(method, context):
                async for response in answer(await request_in(context), context):
                    count_outcome(response)
                    await context.write(response)

        if handler.response_streaming:
            return grpc.stream_stream_rpc_method_handler(many, None, handler.response_serializer)
        return grpc.stream_unary_rpc_method_handler(one, None, handler.response_serializer)

    @asynccontextmanager
    async def _guarded(self, method: str, context: _Context) -> AsyncIterator[None]:
        given: Any = context.invocation_metadata() or ()
        headers = {key: value for key, value in given if isinstance(value, str)}
        named = (REQUEST_ID, request_id_in(headers))
        context.set_trailing_metadata((named,))
        try:
            with observed(method, headers, named[1], context.time_remaining()):
                self._keys.check(headers)
                self._admit(method)
                yield
        except LeafscopeError as error:
            await context.abort(STATUSES[error.code], str(error), (named, OUR_ERROR, NO_RETRY))


async def _contents(context: _Context) -> AsyncIterator[bytes]:
    while (content := await context.read()) is not grpc.aio.EOF:
        yield content


def _parsed(handler: Any, content: bytes) -> object:
    try:
        return handler.request_deserializer(content)
    except DecodeError as error:
        raise InvalidInputError("the request is not this method's protobuf message") from error
