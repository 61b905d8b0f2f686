"""Style transfer on the real VGG-16, through a real server."""

import psutil
import pytest

from leafscope.client import Client, DeadlineError
from leafscope.imaging import decode, read
from processes import eventually, results, split_servers


@pytest.fixture(scope="module")
def servers():
    with split_servers(names=["augmentation"]) as processes:
        yield processes


@pytest.fixture(scope="module")
def photos(data):
    return sorted((data / "photos" / "test" / "grape" / "black_measles").iterdir())[:3]


def test_the_command_restyles_with_classmates_and_the_label_stays(
    client, address, photos, tmp_path
):
    made = results("augment", *photos, "--method", "style", "--out", tmp_path, "--server", address)
    assert all(each["style"] in {*map(str, photos)} - {each["source"]} for each in made)
    assert {client.classify(each["path"]).predictions[0].label for each in made} == {
        "grape/black_measles"
    }
    again = next(Client(address).augment(photos[0], method="style", styles=[made[0]["style"]]))
    pixels = decode(again.jpeg).astype(int)
    change = abs(pixels - read(photos[0])).mean()
    assert change > 2
    # Sums over several threads round differently, so a repeat is near and need not be equal.
    assert abs(pixels - read(tmp_path / made[0]["path"])).mean() < change / 2


def test_a_cancelled_call_stops_the_work_behind_the_gateway(servers, photos):
    worker = psutil.Process(servers["augmentation"].pid)
    next(
        Client(servers["gateway"].address, timeout=600).augment(photos[0], method="style", steps=1)
    )
    with (
        Client(servers["gateway"].address, timeout=1) as impatient,
        pytest.raises(DeadlineError),
    ):
        next(impatient.augment(photos[0], method="style", steps=200, count=100))
    before = worker.cpu_times().user
    eventually(lambda: worker.cpu_percent(0.3) < 10)
    assert worker.cpu_times().user - before < 5
    assert max(thread_niceness(worker)) >= 15


def thread_niceness(process):
    return [psutil.Process(thread.id).nice() for thread in process.threads()]
