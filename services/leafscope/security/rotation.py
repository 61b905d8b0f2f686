"""Reloads a value from its files while it is in use, so that keys and certificates can rotate."""

import logging
import time
from collections.abc import Callable

from leafscope.errors import LeafscopeError

_FRESH_SECONDS = 1


class Reloading[Value]:
    """Caches a value, and reads it again when it is over a second old.

    The first reading must succeed. If a later one fails, the last good value stays.
    """

    def __init__(self, read: Callable[[], Value]) -> None:
        self._read, self._value, self._read_at = read, read(), time.monotonic()

    def get(self) -> Value:
        if time.monotonic() - self._read_at > _FRESH_SECONDS:
            self._read_at = time.monotonic()
            try:
                self._value = self._read()
            except LeafscopeError as error:
                logging.getLogger(__name__).warning("keeping what was read before: %s", error)
        return self._value
