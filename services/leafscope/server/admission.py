"""Admission control: reserves a queue slot and memory for each call, or refuses the call.

The reservation lasts from before the request's body is read until its work ends.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from leafscope.config.settings import Backends
from leafscope.execution.memory import MemoryPool
from leafscope.execution.parallel import usable_cores
from leafscope.server.limits import Limits
from leafscope.server.streams import Streams
from leafscope.server.workers import Workers, at_capacity
from leafscope.telemetry import metrics

type Reserve = Callable[[int], None]
"""Sets how many bytes a call holds, or refuses it as too large or as overload."""

_WAITING_THREADS_A_CORE = 8
_MOST_WAITING_STYLES = 8
_MOST_WAITING_FEEDBACK = 16


class Admission:
    """A server's memory budget, and its queues for diagnosis, augmentation and feedback.

    Work that is done here gets a thread for each core. Work that is passed on to another service
    mostly waits, so it gets several.
    """

    def __init__(self, backends: Backends, queue: int, limits: Limits) -> None:
        self.limits = limits
        self.memory = MemoryPool(limits.decoding_bytes, limits.photo_decoding_bytes)
        self._reserved_bytes = 0
        self._reserved_gauge = metrics.RESERVED_BYTES.labels("calls")

        cores = usable_cores()
        waiting_threads = cores * _WAITING_THREADS_A_CORE
        if not (backends.runs_here("classification") and backends.runs_here("severity")):
            self.diagnosis = Workers("diagnosis", waiting_threads, queue)
            # A stream's photo may hold its thread through an outage, so some are kept for calls.
            streamed_at_once = waiting_threads * 3 // 4
        else:
            self.diagnosis = Workers("diagnosis", cores, queue)
            streamed_at_once = cores + 1
        self.streams = Streams(self.diagnosis, streamed_at_once, limits.stream_bytes)

        if backends.augmentation_server:
            self.augmentation = Workers("augmentation", waiting_threads, queue)
            self.style = Workers("style", waiting_threads, _MOST_WAITING_STYLES)
        else:
            self.augmentation = Workers("augmentation", cores, queue, low_priority=True)
            self.style = Workers("style", 1, _MOST_WAITING_STYLES, low_priority=True)

        # One thread, so that the quota is checked for one photo at a time.
        self.feedback = Workers("feedback", 1, _MOST_WAITING_FEEDBACK)

    def workers_for(self, method: str) -> Workers:
        """The queue in which a call of this method waits."""
        own = {"Augment": self.augmentation, "SendFeedback": self.feedback}
        return own.get(method, self.diagnosis)

    @contextmanager
    def admitted(self, method: str) -> Iterator[Reserve]:
        """Hold a slot for a call, and yield the function with which it reserves its bytes."""
        held = 0

        def reserve(size: int) -> None:
            nonlocal held
            self.limits.check_upload(size)
            others = self._reserved_bytes - held
            # No call gets more than half of what is free, so large ones leave room for small ones.
            if size > (self.limits.call_bytes - others) / 2:
                raise at_capacity()
            self._add_reserved(size - held)
            held = size

        with self.workers_for(method).slot():
            try:
                yield reserve
            finally:
                self._add_reserved(-held)

    def _add_reserved(self, size: int) -> None:
        self._reserved_bytes += size
        self._reserved_gauge.set(self._reserved_bytes)
