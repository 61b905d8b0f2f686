"""Surrounds each call, over gRPC or HTTP, with its metrics, its log line and its span."""

import asyncio
import logging
import re
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

from opentelemetry import propagate, trace

from leafscope.errors import for_caller
from leafscope.execution import calls
from leafscope.execution.memory import MemoryPool
from leafscope.rpc.request_ids import REQUEST_ID, is_usable_id
from leafscope.rpc.statuses import STATUSES
from leafscope.security.keys import KEY_HEADERS
from leafscope.telemetry import logs, metrics

_PRINTABLE = re.compile(r"[ -~]+")
_log = logging.getLogger("leafscope.execution.calls")
_tracer = trace.get_tracer("leafscope")


def request_id_in(headers: Mapping[str, str]) -> str:
    """The caller's own id for the call, or a new one."""
    given = headers.get(REQUEST_ID, "")
    return given if is_usable_id(given) else uuid.uuid4().hex


@contextmanager
def observed(
    method: str,
    headers: Mapping[str, str],
    request_id: str,
    memory: MemoryPool,
    timeout: float | None = None,
) -> Iterator[None]:
    """Record the metrics, log line and span of the call in this block, but no photo or key.

    Any error leaves the block as a `LeafscopeError` that the caller may see.
    """

    def onward_headers() -> dict[str, str]:
        onward = {k: headers[k] for k in KEY_HEADERS if _PRINTABLE.fullmatch(headers.get(k, ""))}
        propagate.inject(onward)
        return onward | {REQUEST_ID: request_id}

    start, code = time.monotonic(), "OK"
    call = calls.Call(None if timeout is None else start + timeout, onward_headers, _step, memory)
    calls.serving.set(call)
    logs.request_id.set(request_id)
    with _span(method, context=propagate.extract(headers), kind=trace.SpanKind.SERVER) as span:
        try:
            yield
        except asyncio.CancelledError, GeneratorExit:
            code = "CANCELLED" if call.seconds_left > 0 else "DEADLINE_EXCEEDED"
            raise
        except Exception as error:
            shown = for_caller(error)
            code = STATUSES[shown.code].name
            raise shown from None
        finally:
            call.end()
            seconds = time.monotonic() - start
            metrics.REQUESTS.labels(method, code).inc()
            if code == "OK":
                metrics.REQUEST_SECONDS.labels(method).observe(seconds)
            else:
                span.set_status(trace.StatusCode.ERROR, code)
            facts = {"method": method, "code": code, "seconds": round(seconds, 4)}
            _log.info("%s %s", method, code, extra=facts)


@contextmanager
def _step(name: str) -> Iterator[None]:
    traced = trace.get_current_span().is_recording()  # Even a span that goes nowhere takes time.
    with metrics.STEP_SECONDS.labels(name).time(), _span(name) if traced else nullcontext():
        yield


def _span(name: str, **options: Any) -> AbstractContextManager[trace.Span]:
    # An error's message may hold a photo's name, so spans get only its code.
    return _tracer.start_as_current_span(
        name, record_exception=False, set_status_on_exception=False, **options
    )
