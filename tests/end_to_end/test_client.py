import asyncio
import io
import queue
import signal
import subprocess
import sys
import threading

import grpc
import numpy as np
import pytest
from PIL import Image

from drawing import ROOT, SAMPLE, encoded, leaf
from leafscope.client import AsyncClient, Client, DeadlineError, InvalidInputError, Refusal
from leafscope.imaging import read
from leafscope.v1.gateway_pb2 import DiagnoseManyRequest
from leafscope.v1.gateway_pb2_grpc import GatewayServiceStub
from processes import server


@pytest.fixture(params=["in process", "remote"])
def where(request, address):
    return address if request.param == "remote" else None


def test_every_form_of_a_photo_gives_the_same_answer(where):
    pixels, exif = read(SAMPLE), Image.Exif()
    exif[0x0112] = 6
    sideways = Image.open(io.BytesIO(encoded(np.rot90(pixels), exif=exif)))
    with Client(where) as client:
        answers = [
            client.diagnose(each, fast=True) for each in (SAMPLE.read_bytes(), pixels, sideways)
        ]
        assert client.diagnose(str(SAMPLE), fast=True).predictions == answers[0].predictions
    assert answers[0] == answers[1] == answers[2]
    assert sideways.getexif()[0x0112] == 6


def test_photos_take_the_names_that_the_caller_gives(where):
    with Client(where) as client:
        assert client.classify(SAMPLE, image_id="mine", fast=True).image_id == "mine"
        named = [("a", SAMPLE.read_bytes()), ("b", b""), SAMPLE]
        answers = list(client.diagnose_many(named, fast=True))
    assert [each.image_id for each in answers] == ["a", "b", str(SAMPLE)]
    assert "b is empty" in answers[1].error.message


def test_bad_arguments_are_refused_before_anything_is_sent(address):
    with Client(address) as client:
        with pytest.raises(TypeError, match="'dpi'"):
            client.classify(SAMPLE, dpi=300)
        with pytest.raises(InvalidInputError, match="request id"):
            client.classify(SAMPLE, request_id="two\nlines")
        with pytest.raises(InvalidInputError, match="is no photo"):
            client.classify(None)
    with pytest.raises(TypeError, match="'apikey'"):
        Client(address, apikey="k")


def test_an_array_of_floats_is_refused(client):
    with pytest.raises(InvalidInputError, match="give uint8 RGB"):
        client.diagnose(read(SAMPLE) / 255)


def test_many_photos_come_back_in_order_as_they_would_alone(where):
    good = [encoded(leaf(spots % 9, spots)[0]) for spots in range(4)]
    with Client(where) as client:
        missing, *answers, text = client.diagnose_many(["gone.jpg", *good, b"text"], fast=True)
        assert answers == [client.diagnose(each, fast=True) for each in good]
    assert isinstance(missing, Refusal)
    assert "gone.jpg cannot be read" in missing.error.message
    assert "not an image" in text.error.message


def test_a_failure_in_the_callers_iterator_is_raised_after_the_earlier_answers(where):
    with Client(where) as client:
        answers = client.diagnose_many(SAMPLE if 1 / n else None for n in (1, 0))
        assert next(answers).predictions
        with pytest.raises(ZeroDivisionError):
            next(answers)


def test_a_pause_in_the_callers_iterator_does_not_count_against_the_timeout(address):
    photos = queue.SimpleQueue()
    with Client(address, timeout=1) as client:
        answers = client.diagnose_many(iter(photos.get, None), fast=True)
        for seconds, photo in ((1.2, ("late", b"quickly refused")), (1.3, None)):
            threading.Timer(seconds, photos.put, [photo]).start()
        assert [each.image_id for each in answers] == ["late"]


def test_a_stream_answers_before_it_is_closed(address):
    requests = queue.SimpleQueue()
    with grpc.insecure_channel(address) as channel:
        answers = GatewayServiceStub(channel).DiagnoseMany(iter(requests.get, None), timeout=30)
        requests.put(DiagnoseManyRequest(request={"image": {"content": SAMPLE.read_bytes()}}))
        assert next(answers).diagnosis.predictions
        requests.put(None)
        assert not list(answers)


def test_a_hung_server_meets_the_deadline():
    with server() as process, Client(process.address, timeout=0.5) as client:
        process.send_signal(signal.SIGSTOP)
        with pytest.raises(DeadlineError):
            client.diagnose(SAMPLE)
        with pytest.raises(DeadlineError):
            next(client.diagnose_many([SAMPLE]))


def test_the_async_client_gives_the_same(where, client):
    async def answers():
        async with AsyncClient(where) as each:
            return [
                await each.diagnose(SAMPLE),
                *[one async for one in each.diagnose_many([SAMPLE])],
            ]

    assert asyncio.run(answers()) == [client.diagnose(SAMPLE)] * 2


def test_the_python_example(address, client):
    command = [sys.executable, ROOT / "examples" / "diagnose.py", address, SAMPLE]
    result, printed = client.diagnose(SAMPLE), subprocess.check_output(command, text=True)
    assert (result.reason or result.predictions[0].label) in printed
