"""These tests call Services and pods by their addresses, so they run where those can be reached."""

import secrets

import pytest

from kubernetes_tools import Namespace, tool


def pytest_itemcollected(item):
    item.add_marker("cluster")


@pytest.fixture(scope="module")
def namespace():
    """A new one, under the restricted Pod Security level."""
    name = f"leafscope-test-{secrets.token_hex(3)}"
    tool("kubectl", "create", "namespace", name)
    tool("kubectl", "label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted")
    yield Namespace(name)
    tool("kubectl", "delete", "namespace", name, "--wait=false")
