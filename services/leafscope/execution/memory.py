"""Shares a fixed amount of memory among the threads that decode photos."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager


class MemoryPool:
    """A budget of `total` bytes, which threads reserve first come, first served.

    `photo_limit` is the most that one photo may need. One that needs more than `total` runs alone.
    """

    def __init__(self, total: int, photo_limit: int) -> None:
        self.photo_limit = photo_limit
        self._total = self._free = total
        self._turn, self._released = threading.Lock(), threading.Condition()

    @contextmanager
    def reserved(self, size: int) -> Iterator[None]:
        """Wait for `size` bytes and hold them. A thread must hold one reservation at a time."""
        size = min(size, self._total)
        with self._turn, self._released:
            self._released.wait_for(lambda: size <= self._free)
            self._free -= size
        try:
            yield
        finally:
            with self._released:
                self._free += size
                self._released.notify()
