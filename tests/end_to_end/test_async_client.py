"""`AsyncClient` against a server that needs a key and TLS."""

import asyncio
import queue
import signal
from contextlib import contextmanager
from functools import partial

import pytest
from trustme import CA

from certificates import issue
from drawing import SAMPLE
from leafscope.client import (
    AsyncClient,
    DeadlineError,
    InvalidInputError,
    UnauthenticatedError,
    UnavailableError,
)
from processes import eventually, server
from uploads import scraped


@pytest.fixture(scope="module")
def locked(tmp_path_factory):
    folder = issue(tmp_path_factory.mktemp("secrets"), CA(), "127.0.0.1")
    (folder / "keys").write_text("a-key")
    with server("--api-keys", folder / "keys", "--tls", folder, "--metrics-port", 0) as process:
        process.client = partial(AsyncClient, process.address, api_key="a-key", tls=folder)
        yield process


@contextmanager
def frozen(process):
    process.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        process.send_signal(signal.SIGCONT)


async def listed(stream):
    return [each async for each in stream]


def test_every_call_gives_what_the_blocking_client_gives(locked, client):
    calls = {
        "diagnose": (SAMPLE, {"fast": True, "dpi": 300, "image_id": "mine"}),
        "diagnose_plant": ([SAMPLE, "gone.jpg"], {"fast": True}),
        "classify": (SAMPLE, {"fast": True}),
        "measure": (SAMPLE, {"method": "otsu"}),
        "explain": (SAMPLE, {}),
    }

    async def compare():
        async with locked.client() as remote:
            for name, (photo, options) in calls.items():
                expected = getattr(client, name)(photo, **options)
                assert await getattr(remote, name)(photo, **options) == expected
            assert await remote.describe_model() == client.describe_model()
            assert await listed(remote.augment(SAMPLE, count=2)) == [
                *client.augment(SAMPLE, count=2)
            ]

    asyncio.run(compare())


def test_one_client_serves_one_event_loop_after_another(locked):
    remote = locked.client()
    assert asyncio.run(remote.describe_model()) == asyncio.run(remote.describe_model())


@pytest.mark.parametrize("method", ["Explain", "Augment", "DiagnoseMany"])
def test_cancelling_a_task_cancels_its_call_on_the_server(locked, method):
    async def cancel_it():
        async with locked.client() as remote:
            if method == "Explain":
                begun = "leafscope_step_seconds_count", "decode"
                before = scraped(locked).get(begun, 0)
                task = asyncio.create_task(remote.explain(SAMPLE, method="occlusion"))
                await asyncio.to_thread(eventually, lambda: scraped(locked).get(begun, 0) > before)
            else:
                stream = (
                    remote.augment(SAMPLE, count=1000)
                    if method == "Augment"
                    else remote.diagnose_many([SAMPLE] * 1000, fast=True)
                )
                await anext(stream)
                task = asyncio.create_task(listed(stream))
                await asyncio.sleep(0)
            task.cancel()
            with pytest.raises(asyncio.CancelledError):
                await task
            # The client is still open, so it is not a closed connection that ends the call.
            cancelled = "leafscope_requests_total", *sorted([method, "CANCELLED"])
            assert await asyncio.to_thread(eventually, lambda: scraped(locked).get(cancelled)) == 1

    asyncio.run(cancel_it())


def test_errors_keep_their_kind_and_reason(locked):
    with pytest.raises(InvalidInputError) as caught:
        asyncio.run(locked.client().classify(SAMPLE, crop="okra"))
    assert caught.value.reason == "UNKNOWN_CROP"
    for _ in range(20):  # The refusal races with the upload.
        with pytest.raises(UnauthenticatedError):
            asyncio.run(listed(locked.client(api_key="x").diagnose_many([bytes(3_000_000)] * 3)))
    with pytest.raises(UnavailableError):
        asyncio.run(listed(locked.client(tls=False).diagnose_many([SAMPLE])))


def test_a_hung_server_meets_the_deadline(locked):
    remote = locked.client(timeout=0.2)
    with frozen(locked):
        for call in (
            remote.diagnose(SAMPLE),
            listed(remote.diagnose_many([SAMPLE])),
            listed(remote.augment(SAMPLE)),
        ):
            with pytest.raises(DeadlineError):
                asyncio.run(call)


def test_a_stream_answers_while_the_callers_iterator_waits(locked):
    photos = queue.SimpleQueue()

    async def one_at_a_time():
        async with locked.client() as remote:
            answers = remote.diagnose_many(iter(photos.get, None), fast=True)
            try:
                photos.put(("first", b"text"))
                assert (await anext(answers)).image_id == "first"
            finally:
                photos.put(None)
            assert not await listed(answers)

    asyncio.run(one_at_a_time())
