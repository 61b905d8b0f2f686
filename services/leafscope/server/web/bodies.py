"""Reads an HTTP request's body within its reservation and the upload timeout."""

import asyncio
from collections.abc import AsyncGenerator
from typing import NoReturn

from starlette.requests import ClientDisconnect, Request

from leafscope.execution.calls import CallerLeftError
from leafscope.server.admission import Reserve
from leafscope.server.limits import Limits
from leafscope.server.uploads import upload_timed_out

# The timeout starts again after this much. If any byte restarted it, a trickle could last for ever.
_PROGRESS_BYTES = 1_000_000


async def body_of(request: Request, reserve: Reserve, limits: Limits) -> AsyncGenerator[bytes]:
    """Yield a request's body in chunks, reserving memory for it and timing out a stalled upload.

    The declared length is reserved first. With none, each chunk is reserved as it arrives.
    """
    declared, received = int(request.headers.get("content-length", 0)), 0
    reserve(declared)
    now, chunks = asyncio.get_running_loop().time, request.stream()
    deadline, next_progress = now() + limits.upload_seconds, _PROGRESS_BYTES
    while True:
        try:
            async with asyncio.timeout_at(deadline):
                chunk = await anext(chunks, None)
        except TimeoutError:
            raise upload_timed_out(limits) from None
        except ClientDisconnect:
            raise CallerLeftError from None
        if chunk is None:
            return
        received += len(chunk)
        if received > declared:
            reserve(received)
        if received >= next_progress:
            deadline, next_progress = now() + limits.upload_seconds, received + _PROGRESS_BYTES
        yield chunk


async def whole(body: AsyncGenerator[bytes]) -> bytes:
    """Read all of a body."""
    return b"".join([chunk async for chunk in body])


def media_type(request: Request) -> str:
    """The body's content type in lower case, without its parameters."""
    return request.headers.get("content-type", "").partition(";")[0].strip().lower()


async def watch_caller(request: Request) -> NoReturn:
    """Raise when the caller disconnects. Use it only once the body has been read."""
    while (await request.receive())["type"] != "http.disconnect":
        pass
    raise CallerLeftError
