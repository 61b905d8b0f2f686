import gc
import signal

import pytest
from hypothesis import settings

from leafscope.client import Client
from leafscope.config.libraries import allow_large_photos, configure_libraries
from processes import server
from sure_classifier import sure_classifier

configure_libraries()
allow_large_photos()
# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """Spare the garbage collector from searching TensorFlow's modules again and again."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def client():
    return Client()


@pytest.fixture(scope="session")
def sure_bundle(tmp_path_factory):
    """A classifier bundle that answers every leaf as diseased."""
    return sure_classifier(tmp_path_factory.mktemp("sure") / "classifier")


@pytest.fixture(scope="session")
def sure_client(sure_bundle):
    return Client(classifier=sure_bundle)


@pytest.fixture(scope="session")
def all_in_one():
    with server() as process:
        yield process


@pytest.fixture(scope="session")
def address(all_in_one):
    return all_in_one.address


@pytest.fixture(scope="session")
def url(all_in_one):
    return all_in_one.url
