"""Calls another process over gRPC, passing on deadlines and headers, and raising our errors."""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from queue import SimpleQueue
from threading import TIMEOUT_MAX
from typing import Any, Protocol

import grpc

from leafscope.errors import (
    DeadlineError,
    InvalidInputError,
    LeafscopeError,
    OverloadedError,
    UnavailableError,
)
from leafscope.execution import calls
from leafscope.rpc.channels import Channel
from leafscope.rpc.statuses import error_in

type Headers = tuple[tuple[str, str], ...]

DEFAULT_TIMEOUT = 60.0


class Method[Request, Response](Protocol):
    """A stub's method."""

    def __call__(
        self, request: Request, /, *, timeout: float | None, metadata: Headers
    ) -> Response: ...


class Connection:
    """Makes gRPC calls to one server, which error messages call `name`.

    Within a call that this process is serving, it passes on that call's headers and deadline.
    """

    def __init__(
        self, name: str, channel: Channel, timeout: float = DEFAULT_TIMEOUT, headers: Headers = ()
    ) -> None:
        self._name, self.timeout, self._headers = name, timeout, headers
        self._channel, self.stub, self.close = channel, channel.stub, channel.close

    def call[Request, Response](
        self, method: Method[Request, Response], request: Request
    ) -> Response:
        calls.stop_if_abandoned()
        call = calls.current()
        # Early enough to tell our own caller which service failed.
        timeout = min(self.timeout, 0.9 * call.seconds_left)
        try:
            return method(request, timeout=timeout, metadata=self.metadata(call))
        except grpc.RpcError as error:
            raise self.error_for(error, timeout) from error

    def exchange(self, method: Method[Any, Any], requests: Iterator[object]) -> Iterator[Any]:
        """Make a bidirectional call with one answer a request. Only answers are timed."""
        due = SimpleQueue[None]()

        def counted() -> Iterator[object]:
            for request in requests:
                due.put(None)
                yield request
            due.put(None)  # Now the stream's end is.

        return self.stream(method, counted(), due)

    def stream[Request](
        self, method: Method[Request, Any], request: Request, due: SimpleQueue[None] | None = None
    ) -> Iterator[Any]:
        """Make a streaming call. It may run for hours, so the timeout is for each answer."""
        call = calls.current()
        timeout = None if call.deadline is None else call.seconds_left
        stream = method(request, timeout=timeout, metadata=self.metadata(call))
        call.ended.add_done_callback(lambda _: stream.cancel())
        if due:
            stream.add_done_callback(lambda _: due.put(None))
        # gRPC has no timeout for one message, so a thread reads them while this one waits.
        reader = ThreadPoolExecutor(1, "stream")
        try:
            while True:
                if due:
                    due.get()
                reading = reader.submit(next, stream, None)
                if wait([reading], min(self.timeout, TIMEOUT_MAX)).not_done:
                    stream.cancel()
                if (message := reading.result()) is None:
                    return
                yield message
        except grpc.RpcError as error:
            raise self.error_for(error, self.timeout) from error
        finally:
            stream.cancel()
            reader.shutdown(wait=False)

    def metadata(self, call: calls.Call) -> Headers:
        """The headers to send, which include the API key of the call being served."""
        return (*self._headers, *call.headers().items())

    def error_for(self, error: grpc.RpcError, timeout: float) -> LeafscopeError:
        """Convert a gRPC failure to our error. `timeout` is the seconds that the call had."""
        code, details = error.code(), error.details() or ""
        sent = error_in(error)
        if code in (grpc.StatusCode.DEADLINE_EXCEEDED, grpc.StatusCode.CANCELLED):
            if calls.serving.get(None):  # To a server's own caller, a slow backend is down.
                return UnavailableError(str(self.late(timeout)))
            return sent or self.late(timeout)
        if code == grpc.StatusCode.UNIMPLEMENTED:
            return UnavailableError(f"{self._name} does not serve this call; check the address")
        if code == grpc.StatusCode.UNAVAILABLE and not sent:
            self._channel.look_up_again()
        return sent or self.foreign(code, details)

    def late(self, timeout: float) -> DeadlineError:
        """The error for an answer that did not come in time."""
        return DeadlineError(f"{self._name} did not answer in {timeout:.3g} s")

    def foreign(self, code: grpc.StatusCode, details: str) -> LeafscopeError:
        """The error for a status that no Leafscope server chose."""
        if code != grpc.StatusCode.RESOURCE_EXHAUSTED:
            return unavailable(self._name, details)
        if "larger than max" in details:  # gRPC calls this overload, but no retry can help.
            return InvalidInputError(
                f"the request is too large for {self._name}; save the photo smaller or as a JPEG",
                reason="TOO_LARGE",
            )
        return OverloadedError(details)


def unavailable(name: str, details: str) -> UnavailableError:
    """Make the error for a service that is down.

    Within a served call the details are only logged, since they name the server's backends.
    """
    if calls.serving.get(None):
        logging.getLogger(__name__).warning("%s is unavailable: %s", name, details)
        return UnavailableError(f"{name} is unavailable")
    hint = ". If it is up, check that this is its gRPC port, and check LEAFSCOPE_SERVER_TLS"
    return UnavailableError(f"{name} is unavailable: {details}{hint * ('refused' not in details)}")
