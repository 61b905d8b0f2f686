"""These tests call Services and pods by their addresses, so they run where those can be reached."""

import pytest

from kubernetes_tools import new_namespace


def pytest_itemcollected(item):
    item.add_marker("cluster")


@pytest.fixture(scope="module")
def namespace():
    with new_namespace() as made:
        yield made


@pytest.fixture
def own_namespace():
    with new_namespace() as made:
        yield made
