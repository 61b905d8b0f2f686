"""What surrounds every call: its deadline is noted, and its error becomes a status."""

import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

import grpc
from google.protobuf.message import DecodeError

from leafscope.errors import InvalidInputError, for_caller
from leafscope.rpc.connection import OUR_ERROR, caller_deadline

_Context: TypeAlias = "grpc.aio.ServicerContext[Any, Any]"
_STATUSES = {status.value[0]: status for status in grpc.StatusCode}


class CallInterceptor(grpc.aio.ServerInterceptor):
    """Leaves health checks and reflection alone."""

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/leafscope."):
            return handler

        # Requests are parsed in here, where bytes that are no message become a clear error.
        async def unary(content: bytes, context: _Context) -> object:
            async with _guarded(context):
                return await handler.unary_unary(_parsed(handler, content), context)

        async def stream(
            contents: AsyncIterator[bytes], context: _Context
        ) -> AsyncIterator[object]:
            async with _guarded(context):
                requests = (_parsed(handler, content) async for content in contents)
                async for response in handler.stream_stream(requests, context):
                    yield response

        return handler._replace(unary_unary=unary, stream_stream=stream, request_deserializer=None)


def _parsed(handler: Any, content: bytes) -> object:
    try:
        return handler.request_deserializer(content)
    except DecodeError as error:
        raise InvalidInputError("the request is not this method's protobuf message") from error


@asynccontextmanager
async def _guarded(context: _Context) -> AsyncIterator[None]:
    remaining = context.time_remaining()
    caller_deadline.set(None if remaining is None else time.monotonic() + remaining)
    try:
        yield
    except Exception as error:
        shown = for_caller(error)
        await context.abort(_STATUSES[shown.code], str(shown), (OUR_ERROR,))
