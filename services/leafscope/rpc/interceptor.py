"""What surrounds every call: its deadline is noted, and its error becomes a status."""

import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

import grpc

from leafscope.errors import LeafscopeError
from leafscope.rpc.connection import caller_deadline

_log = logging.getLogger(__name__)
_STATUSES = {status.value[0]: status for status in grpc.StatusCode}


class CallInterceptor(grpc.aio.ServerInterceptor):
    """Our own errors reach the caller with their message; any other is logged and hidden."""

    async def intercept_service(
        self,
        continuation: Callable[[grpc.HandlerCallDetails], Awaitable[Any]],
        handler_call_details: grpc.HandlerCallDetails,
    ) -> Any:
        handler = await continuation(handler_call_details)
        if handler is None or not handler_call_details.method.startswith("/leafscope."):
            return handler

        async def guarded(request: object, context: grpc.aio.ServicerContext[Any, Any]) -> object:
            remaining = context.time_remaining()
            caller_deadline.set(None if remaining is None else time.monotonic() + remaining)
            try:
                return await handler.unary_unary(request, context)
            except LeafscopeError as error:
                await context.abort(_STATUSES[error.code], str(error))
            except Exception:
                _log.exception("%s failed", handler_call_details.method)
                await context.abort(
                    grpc.StatusCode.INTERNAL, "internal error; see the server's log"
                )

        return handler._replace(unary_unary=guarded)
