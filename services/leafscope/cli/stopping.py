"""Handles termination signals, so that a stopped command still finishes writing its outputs."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = ("SIGTERM", "SIGHUP")  # Windows lacks the second.
_EXIT_STATUS_BASE = 128


@contextmanager
def stopping_cleanly() -> Iterator[None]:
    """Within this context, SIGTERM and SIGHUP raise `SystemExit`, so that clean-up code runs."""

    def stop(number: int, _: object) -> None:
        raise SystemExit(_EXIT_STATUS_BASE + number)

    # A signal that is ignored, as under `nohup`, stays ignored.
    taken = [
        each
        for each in signal.Signals
        if each.name in _SIGNALS and signal.getsignal(each) == signal.SIG_DFL
    ]
    for each in taken:
        signal.signal(each, stop)
    try:
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)
