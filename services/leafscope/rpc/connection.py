"""Calling another process: one channel, deadlines passed on, and statuses as our errors."""

import threading
import time
from collections.abc import Iterator
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

import grpc

from leafscope.errors import DeadlineError, LeafscopeError, UnavailableError, error_for
from leafscope.imaging.files import MAX_BYTES

_Request = TypeVar("_Request", contravariant=True)
_Response = TypeVar("_Response", covariant=True)

DEFAULT_TIMEOUT = 60.0
# Well above the photo limit, so that a photo over it is refused by us, with its cause.
MESSAGE_LIMIT = ("grpc.max_receive_message_length", MAX_BYTES * 2)

OUR_ERROR = ("leafscope-error", "1")
"""Marks a status that a Leafscope server chose, as against one from the transport."""

caller_deadline: ContextVar[float | None] = ContextVar("caller_deadline", default=None)
"""When, on the monotonic clock, the call being served must be answered."""


class Method(Protocol[_Request, _Response]):
    """A stub's unary method."""

    def __call__(self, request: _Request, *, timeout: float) -> _Response: ...


class Connection:
    """A channel to a server, which errors call by `name`."""

    def __init__(self, name: str, address: str) -> None:
        self._name = f"{name} at {address}"
        options = [MESSAGE_LIMIT, ("grpc.max_reconnect_backoff_ms", 1000)]
        self.channel = grpc.insecure_channel(address, options)

    def call(
        self, method: Method[_Request, _Response], request: _Request, timeout: float
    ) -> _Response:
        try:
            return method(request, timeout=timeout)
        except grpc.RpcError as error:
            raise self._ours(error, timeout) from error

    def receive(self, stream: Any, timeout: float) -> Iterator[Any]:
        """A stream's messages. It may run for hours, so the timeout is for each of them."""
        try:
            while True:
                watchdog = threading.Timer(timeout, stream.cancel)
                watchdog.start()
                try:
                    message = next(stream, None)
                finally:
                    watchdog.cancel()
                if message is None:
                    return
                yield message
        except grpc.RpcError as error:
            raise self._ours(error, timeout) from error
        finally:
            stream.cancel()

    def relay(self, method: Method[_Request, _Response], request: _Request) -> _Response:
        """Call for our own caller, giving up early enough to tell it which service failed."""
        deadline = caller_deadline.get()
        timeout = DEFAULT_TIMEOUT if deadline is None else 0.9 * (deadline - time.monotonic())
        try:
            return self.call(method, request, min(timeout, DEFAULT_TIMEOUT))
        except DeadlineError as error:
            raise UnavailableError(str(error)) from error

    def _ours(self, error: grpc.RpcError, timeout: float) -> LeafscopeError:
        code, details = error.code(), error.details() or ""
        if code in (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED):
            return DeadlineError(f"{self._name} did not answer in {timeout:.1f} s")
        if code == grpc.StatusCode.UNIMPLEMENTED:
            return UnavailableError(f"{self._name} does not serve this call; check the address")
        ours = any(each.key == OUR_ERROR[0] for each in error.trailing_metadata() or ())
        if code == grpc.StatusCode.UNAVAILABLE and not ours:
            return UnavailableError(f"{self._name} is unavailable: {details}")
        return error_for(code.value[0], details)
