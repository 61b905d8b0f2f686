"""Runs a call's work beside a watcher that can cancel it, as when the caller disconnects."""

import asyncio
from collections.abc import Coroutine
from typing import Any, NoReturn


async def unless_interrupted[Result](
    work: Coroutine[Any, Any, Result], watch: Coroutine[Any, Any, NoReturn]
) -> Result:
    """Await `work`. If `watch` raises first, cancel the work and raise that error."""
    try:
        async with asyncio.TaskGroup() as tasks:
            watching = tasks.create_task(watch)
            result = await work
            watching.cancel()
    except ExceptionGroup as group:
        raise group.exceptions[0] from None
    return result
