"""These tests call Services and pods by their addresses, so they run where those can be reached."""

import pytest

from kubernetes_tools import new_namespace

# The node has room for one release at a time. These files start none, so they run beside the rest.
WITHOUT_A_RELEASE = {"test_chart.py", "test_rayjobs.py"}


def pytest_itemcollected(item):
    item.add_marker("cluster")
    item.add_marker(
        pytest.mark.xdist_group("api" if item.path.name in WITHOUT_A_RELEASE else "node")
    )


@pytest.fixture(scope="module")
def namespace():
    with new_namespace() as made:
        yield made


@pytest.fixture
def own_namespace():
    with new_namespace() as made:
        yield made
