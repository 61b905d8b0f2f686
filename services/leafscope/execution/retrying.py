"""Retries the photos of a folder or a stream while a service restarts or is overloaded."""

import threading
import time
from collections.abc import Callable
from concurrent import futures

import tenacity

from leafscope.errors import OverloadedError, UnavailableError
from leafscope.execution import calls

# Half of the client's timeout for one answer of a stream, and enough for a server to restart.
PATIENCE_SECONDS = 30.0
_LONGEST_WAIT_SECONDS = 2.0
# With one service down, the photos that do not need it still succeed, so one success proves little.
_SUCCESSES_THAT_END_AN_OUTAGE = 20


class RetryPolicy:
    """Waits out an outage. Make one for each folder or stream, and share it between threads.

    The patience is for an outage, not for each photo. Once an outage has outlasted it, each photo
    is tried once, until the service works again.
    """

    def __init__(self, patience_seconds: float = PATIENCE_SECONDS) -> None:
        self._patience_seconds = patience_seconds
        self._lock = threading.Lock()
        self._outage_began: float | None = None
        self._successes_in_a_row = 0
        self._cancelled = futures.Future[None]()

    def run[Result](
        self, work: Callable[[], Result], incomplete: Callable[[Result], bool] = lambda _: False
    ) -> Result:
        """Call `work` again while a service is unavailable or overloaded, or `incomplete` holds.

        When patience runs out, or the served call is abandoned, the last error is raised or the
        last result is returned.
        """
        call = calls.current()
        interruptions = (self._cancelled, call.ended)
        failed = tenacity.retry_if_exception_type(
            (OverloadedError, UnavailableError)
        ) | tenacity.retry_if_result(incomplete)

        def should_retry(state: tenacity.RetryCallState) -> bool:
            if failed(state):
                self._note_failure()
                return True
            self._note_success(retried=state.attempt_number > 1)
            return False

        def should_stop(state: tenacity.RetryCallState) -> bool:
            return (
                self._out_of_patience()
                or any(each.done() for each in interruptions)
                or state.upcoming_sleep > call.seconds_left
                or (state.seconds_since_start or 0) > self._patience_seconds
            )

        def sleep(seconds: float) -> None:
            futures.wait(interruptions, seconds, futures.FIRST_COMPLETED)

        return tenacity.Retrying(
            retry=should_retry,
            stop=should_stop,
            wait=tenacity.wait_random_exponential(multiplier=0.1, max=_LONGEST_WAIT_SECONDS),
            sleep=sleep,
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )(work)

    def cancel(self) -> None:
        """Wake the threads that wait, and retry no more. For a run that is being stopped."""
        with self._lock:
            if not self._cancelled.done():
                self._cancelled.set_result(None)

    def _note_failure(self) -> None:
        with self._lock:
            self._successes_in_a_row = 0
            self._outage_began = self._outage_began or time.monotonic()

    def _note_success(self, *, retried: bool) -> None:
        with self._lock:
            self._successes_in_a_row += 1
            if retried or self._successes_in_a_row >= _SUCCESSES_THAT_END_AN_OUTAGE:
                self._outage_began = None

    def _out_of_patience(self) -> bool:
        began = self._outage_began
        return began is not None and time.monotonic() - began > self._patience_seconds
