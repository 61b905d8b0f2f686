import asyncio
import threading
import time
from collections import Counter
from contextlib import ExitStack, nullcontext

import grpc
import pytest

from drawing import SAMPLE
from leafscope.client import Client
from leafscope.config.settings import Backends
from leafscope.errors import OverloadedError, for_caller
from leafscope.execution import calls
from leafscope.execution.memory import MemoryPool
from leafscope.execution.parallel import usable_cores
from leafscope.server.admission import Admission
from leafscope.server.limits import Limits
from leafscope.server.streams import Streamed, Streams
from leafscope.server.workers import Workers
from leafscope.v1.classification_pb2 import ExplainRequest
from leafscope.v1.classification_pb2_grpc import ClassificationServiceStub
from processes import eventually, server

SLOW = ExplainRequest(image={"content": SAMPLE.read_bytes()}, method="occlusion")


def test_a_full_queue_sheds_and_sigterm_lets_the_admitted_calls_finish():
    with server("classification", "--queue", 1) as process:
        explain = ClassificationServiceStub(grpc.insecure_channel(process.address)).Explain
        started = [explain.future(SLOW, timeout=60) for _ in range(200)]
        eventually(lambda: sum(not call.done() for call in started) <= usable_cores() + 1)
        process.terminate()
        codes = Counter(call.code().name for call in started)
        assert process.wait(60) == 0
    assert set(codes) == {"OK", "RESOURCE_EXHAUSTED"}


def test_busy_streams_are_never_shed_and_leave_room_for_calls():
    photos = [SAMPLE] * (2 * usable_cores() + 1)
    with server("--queue", 0) as process, Client(process.address) as remote:
        streams = [remote.diagnose_many(photos, fast=True) for _ in range(4)]
        assert all(next(stream).predictions for stream in streams)
        assert all(remote.diagnose(SAMPLE, fast=True).predictions for _ in range(3))
        assert all(answer.predictions for stream in streams for answer in stream)


@pytest.mark.parametrize(("timeout", "refused"), [(5, True), (60, False), (None, False)])
def test_a_call_that_would_wait_past_its_deadline_is_refused_at_once(timeout, refused):
    async def scene():
        workers, gate = Workers("test", threads=1, queue=100), threading.Event()
        workers._usual_seconds = 1
        held = asyncio.gather(*(workers.run(gate.wait, 30) for _ in range(11)))
        await asyncio.sleep(0)
        calls.serving.set(calls.Call(timeout and time.monotonic() + timeout))
        with pytest.raises(OverloadedError) if refused else nullcontext(), workers.slot():
            pass
        gate.set()
        await held

    asyncio.run(scene())


def test_large_requests_leave_room_for_small_ones_and_give_theirs_back():
    admission = Admission(Backends(), 64, Limits(100_000_000, 60))

    def admitted(stack, megabytes):
        try:
            stack.enter_context(admission.admitted("Diagnose"))(megabytes * 10**6)
        except OverloadedError:
            return False
        return True

    for _ in range(2):
        with ExitStack() as stack:
            found = [admitted(stack, megabytes) for megabytes in (100, 100, 100, 60, 5)]
            assert found == [True, True, False, False, True]


def test_a_cancelled_call_keeps_its_reservation_until_its_thread_stops():
    async def scene():
        workers, gate, ran = Workers("test", threads=1, queue=1), threading.Event(), []
        calls.serving.set(call := calls.Call())
        running = asyncio.create_task(workers.run(lambda _: ran.append(1) or gate.wait(30), None))
        waiting = asyncio.create_task(workers.run(ran.append, 2))
        await asyncio.to_thread(eventually, lambda: ran)
        running.cancel()
        waiting.cancel()
        await asyncio.wait([waiting])
        await asyncio.sleep(0.05)
        assert (running.done(), call.ended.done()) == (False, True)
        gate.set()
        await asyncio.wait([running])
        assert (running.cancelled(), ran) == (True, [1])

    asyncio.run(scene())


@pytest.mark.parametrize(("size", "ahead"), [(1, 8), (40, 2), (500, 1)])
def test_a_stream_reads_ahead_by_bytes(size, ahead):
    async def scene():
        streams, gate, read = Streams(Workers("test", 4, 0), 4, 100), threading.Event(), []

        async def receive():
            if len(read) == 20:
                return None
            await streams.reserve(size)
            read.append(Streamed(len(read), size))
            return read[-1]

        answers = streams.answer(lambda streamed: gate.wait(30) and streamed.request, receive)
        first = asyncio.ensure_future(anext(answers))
        await asyncio.sleep(0.05)
        assert len(read) == ahead
        gate.set()
        assert [await first] + [each async for each in answers] == list(range(20))

    asyncio.run(scene())


def test_streamed_photos_that_wait_for_room_are_bounded_in_bytes_too():
    async def scene():
        streams = Streams(Workers("test", 1, 0), 1, 100)
        await streams.reserve(60)
        waiting = asyncio.create_task(streams.reserve(60))
        await asyncio.sleep(0)
        with pytest.raises(OverloadedError):
            await streams.reserve(60)
        assert not waiting.done()

    asyncio.run(scene())


def test_photos_take_turns_for_memory_and_one_larger_than_the_pool_runs_alone():
    pool, held, seen = MemoryPool(total=10, photo_limit=20), [], []

    def decode(size):
        with pool.reserved(size):
            held.append(size)
            time.sleep(0.01)
            seen.append(tuple(held))
            held.remove(size)

    threads = [threading.Thread(target=decode, args=(size,)) for size in (4, 4, 4, 20, 7, 3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(seen) == 6
    assert all(sum(sizes) <= 10 or sizes == (20,) for sizes in seen)


def test_an_internal_error_is_logged_and_not_told(caplog):
    shown = for_caller(KeyError("/a/private/path"))
    assert (shown.code, "private" in str(shown), "private" in caplog.text) == (13, False, True)
