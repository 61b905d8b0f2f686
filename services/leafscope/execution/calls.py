"""Gives working code the context of the call being served: deadline, headers and cancellation.

Outside a server there is no call, and so no limit.
"""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, field

from leafscope.errors import DeadlineError
from leafscope.execution.memory import MemoryPool


class CallerLeftError(DeadlineError):
    """The caller has cancelled or disconnected, so nobody will read this error."""

    code = 1
    reason = "CANCELLED"


@dataclass(frozen=True)
class Call:
    """The context of one call that a server is answering.

    `deadline` is on the monotonic clock. `headers` gives what to pass on to other services.
    `memory` is the server's pool for decoded photos. `ended` is done once nobody waits for an
    answer.
    """

    deadline: float | None = None
    headers: Callable[[], dict[str, str]] = field(default=dict, repr=False)
    step: Callable[[str], AbstractContextManager[object]] = nullcontext
    memory: MemoryPool | None = None
    ended: Future[None] = field(default_factory=Future)

    @property
    def seconds_left(self) -> float:
        return float("inf") if self.deadline is None else self.deadline - time.monotonic()

    def end(self) -> None:
        """Tell the threads that still work on this call to stop."""
        if not self.ended.done():
            self.ended.set_result(None)


serving: ContextVar[Call] = ContextVar("serving")


def current() -> Call:
    """The call being served, or one with no limits."""
    return serving.get(None) or Call()


def step(name: str) -> AbstractContextManager[object]:
    """Time and trace a part of the work."""
    return current().step(name)


def stop_if_abandoned() -> None:
    """Raise `CallerLeftError` if nobody waits for this call any more. Long work polls this."""
    if (call := serving.get(None)) and call.ended.done():
        raise CallerLeftError
