"""Runs work on several cores: many photos at once, or the leaves and tiles of one photo."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from functools import cache, cached_property, partial
from typing import Any

import loky

from leafscope.execution import calls

# Enough that one slow photo does not idle the other threads.
_AHEAD_A_THREAD = 16


def usable_cores() -> int:
    """Count the cores that this process may use, within its container's CPU limit."""
    return int(loky.cpu_count())


def in_parallel[Item, Result](
    work: Callable[[Item], Result], items: Iterable[Item]
) -> Iterator[Result]:
    """Map a function over items on every core, reading only a few items ahead of the results.

    The threads work within the call that is being served, if there is one, and stop when it ends.
    """
    if isinstance(items, Sized) and len(items) == 1:  # Spares starting a thread.
        yield from map(work, items)
        return

    threads = usable_cores()
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Result]] = deque()
    try:
        for item in items:
            pending.append(pool.submit(copy_context().run, _unless_abandoned, work, item))
            if len(pending) >= threads * _AHEAD_A_THREAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_with_help[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item]
) -> list[Result]:
    """Map a function over the parts of one photo, in this thread and in any idle helper thread.

    The whole process shares one helper for each further core. So a lone photo gets every core,
    while a busy server starts no more threads, and nested calls cannot deadlock.
    """
    if len(items) < 2 or (helpers := _helpers()) is None:
        return [_unless_abandoned(work, item) for item in items]
    jobs = [partial(copy_context().run, _unless_abandoned, work, item) for item in items]
    offers = [helpers.submit(job) for job in jobs[1:]]
    try:
        own = {0: jobs[0]()}
        for index, offer in enumerate(offers, start=1):
            if offer.cancel():  # No helper has begun it.
                own[index] = jobs[index]()
        return [own[n] if n in own else offers[n - 1].result() for n in range(len(jobs))]
    finally:
        # After an error, the photo's memory stays reserved until no helper uses it.
        wait([offer for offer in offers if not offer.cancel()])


@cache
def _helpers() -> ThreadPoolExecutor | None:
    further_cores = usable_cores() - 1
    return ThreadPoolExecutor(further_cores, "helper") if further_cores else None


def _unless_abandoned[Item, Result](work: Callable[[Item], Result], item: Item) -> Result:
    calls.stop_if_abandoned()
    return work(item)


class LoadedOnce[Result](cached_property[Result]):
    """A cached property with a lock, so that threads wait for one load and do not repeat it."""

    def __init__(self, load: Callable[[Any], Result]) -> None:
        super().__init__(load)
        self._loading = threading.RLock()

    def __get__(self, instance: object, owner: type | None = None) -> Result:  # type: ignore[override]
        with self._loading:
            return super().__get__(instance, owner)
