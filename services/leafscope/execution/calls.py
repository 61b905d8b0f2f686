"""The call being served, as the code that answers it sees it. Outside a server there is none."""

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
    """What the work of a call needs to know of it.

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
    """For long work to call now and then."""
    if (call := serving.get(None)) and call.ended.done():
        raise CallerLeftError
