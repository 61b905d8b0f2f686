"""Runs a function in several child processes, which all stop as soon as one of them does."""

import multiprocessing
import signal
import time
from collections.abc import Callable
from multiprocessing.connection import wait

from leafscope.config.settings import DRAIN_SECONDS
from leafscope.errors import LeafscopeError

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT)
_EXIT_SECONDS = DRAIN_SECONDS + 3


def run_forked(work: Callable[[int], None], count: int) -> None:
    """Call `work` in each child with the child's number, until this process gets a stop signal.

    The children then get SIGTERM, and time to drain. If one ends first, so do the rest, and this
    raises: whatever restarts a server of one process then restarts this one too.
    """
    context = multiprocessing.get_context("fork")
    errors = context.SimpleQueue()

    def run_child(number: int) -> None:
        try:
            work(number)
        except LeafscopeError as error:
            errors.put(error)

    children = [context.Process(target=run_child, args=(number,)) for number in range(count)]
    for child in children:
        child.start()
    stop_asked, ask_to_stop = context.Pipe(duplex=False)
    for each in STOP_SIGNALS:
        signal.signal(each, lambda *_: ask_to_stop.send(None))
    woken_by = wait([stop_asked, *(child.sentinel for child in children)])

    for child in children:
        child.terminate()
    deadline = time.monotonic() + _EXIT_SECONDS
    for child in children:
        child.join(max(deadline - time.monotonic(), 0))
        child.kill()
    if not errors.empty():
        raise errors.get()
    if stop_asked not in woken_by:
        ended = next(child for child in children if child.sentinel in woken_by)
        raise LeafscopeError(
            f"server process {ended.pid} ended with status {ended.exitcode}, so the others were "
            "stopped; start the server again"
        )
