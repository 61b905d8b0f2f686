import asyncio
import os
import queue
import time
from contextlib import ExitStack

import pytest

from drawing import SAMPLE
from leafscope.client import Client, InvalidInputError
from leafscope.errors import OverloadedError
from leafscope.server.limits import Limits
from leafscope.server.uploads import Uploads
from processes import eventually, server
from uploads import body_for, scraped, upload

PHOTO = SAMPLE.read_bytes()
TIMEOUT_SECONDS = 2


@pytest.fixture(scope="module")
def strict():
    """On one core, so that calls queue on any machine."""
    core = [min(os.sched_getaffinity(0))]
    limits = "--max-upload-mb", 1, "--upload-timeout", TIMEOUT_SECONDS, "--queue", 40
    with server(
        "--metrics-port", 0, *limits, preexec_fn=lambda: os.sched_setaffinity(0, core)
    ) as process:
        yield process


def admitted(process):
    return scraped(process)["leafscope_admitted_calls", "diagnosis"]


def test_stalled_uploads_are_counted_and_timed_out_but_an_idle_stream_is_not(strict):
    photos = queue.SimpleQueue()
    with Client(strict.address) as remote, ExitStack() as stack:
        stream = remote.diagnose_many(iter(photos.get, None), fast=True)
        photos.put(SAMPLE)
        next(stream)
        statuses = [
            stack.enter_context(upload(strict, way, body_for(way, bytes(500_000)), stalled=True))
            for way in ("unary", "http")
        ]
        eventually(lambda: admitted(strict) == 2)
        assert [status() for status in statuses] == ["DEADLINE_EXCEEDED"] * 2
        metrics = scraped(strict)
        assert metrics["leafscope_admitted_calls", "diagnosis"] == 0
        assert metrics["leafscope_reserved_bytes", "calls"] == 0
        photos.put(SAMPLE)
        photos.put(None)
        assert [bool(answer.predictions) for answer in stream] == [True]


@pytest.mark.parametrize("size", [1_500_000, 3_000_000], ids=["by us", "by gRPC"])
def test_a_photo_over_the_upload_limit_is_bad_input_and_not_overload(strict, size):
    with pytest.raises(InvalidInputError, match="too large") as caught:
        Client(strict.address).diagnose(bytes(size))
    assert caught.value.reason == "TOO_LARGE"
    with upload(strict, "http", body_for("http", bytes(size)), stalled=True) as status:
        assert status() == "INVALID_ARGUMENT"


def test_a_stream_goes_on_past_a_photo_over_the_limit(strict):
    large, small = Client(strict.address).diagnose_many([bytes(1_500_000), PHOTO], fast=True)
    assert (large.error.reason, bool(small.predictions)) == ("TOO_LARGE", True)


def test_http_calls_whose_callers_have_left_are_not_run(strict):
    def decoded():
        return scraped(strict).get(("leafscope_step_seconds_count", "decode"), 0)

    before, count = decoded(), 40
    with ExitStack() as callers:
        for _ in range(count):
            callers.enter_context(upload(strict, "http", body_for("http", PHOTO)))
        eventually(lambda: admitted(strict) > 20)
    eventually(lambda: admitted(strict) == 0)
    assert decoded() - before < count - 10
    assert scraped(strict)["leafscope_requests_total", "CANCELLED", "Diagnose"] > 10


def test_reads_are_stopped_newest_first_when_they_fill_the_memory():
    """The process grows past its 200 MB while eight reads are under way, and then stays there."""

    async def scene():
        uploads, arrived = Uploads(Limits(50_000_000, 60)), asyncio.Event()

        async def read():
            async with uploads.under_way(timed=False):
                await arrived.wait()

        reads = [asyncio.create_task(read()) for _ in range(8)]
        await asyncio.sleep(1)  # The last of a burst wait their turn to begin.
        assert not any(each.done() for each in reads)
        buffers = b"x" * 400_000_000
        await asyncio.wait(reads[-1:], timeout=10)
        await asyncio.sleep(0.1)
        del buffers
        arrived.set()
        return await asyncio.gather(*reads, return_exceptions=True)

    assert [isinstance(x, OverloadedError) for x in asyncio.run(scene())] == [False] * 4 + [
        True
    ] * 4


def test_both_ports_stop_taking_calls_together():
    """A stalled gRPC call keeps that port draining, which HTTP must not wait for."""
    with server("--metrics-port", 0) as process, ExitStack() as stack:
        stack.enter_context(upload(process, "unary", body_for("unary", PHOTO), stalled=True))
        eventually(lambda: admitted(process) == 1)
        process.terminate()
        start = time.monotonic()

        def refuses_connections():
            try:
                with upload(process, "http", b""):
                    return False
            except ConnectionError:
                return True

        eventually(refuses_connections)
        assert (time.monotonic() - start < 10, admitted(process)) == (True, 1)
