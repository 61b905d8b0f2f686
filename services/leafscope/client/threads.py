"""Iterates a blocking iterator without blocking the event loop."""

import asyncio
from collections.abc import AsyncGenerator, Iterator


async def iterate_on_threads[Item](items: Iterator[Item]) -> AsyncGenerator[Item]:
    """Get each item on one of the loop's default threads. No item may be None."""
    while (item := await asyncio.to_thread(lambda: next(items, None))) is not None:
        yield item
