import os
from pathlib import Path

import psutil
import pytest


def pytest_itemcollected(item):
    item.add_marker("ray")


@pytest.fixture(autouse=True)
def _nothing_calls_out(tmp_path_factory, monkeypatch):
    """Ray runs only where there is no route out, and none of its processes may look for one."""
    if [name for name, link in psutil.net_if_stats().items() if link.isup] != ["lo"]:
        pytest.fail("Ray is tested in a network namespace with only loopback; use `make test-ray`")
    log = tmp_path_factory.mktemp("hosts") / "log"
    log.touch()
    monkeypatch.setenv("HOSTS_LOG", str(log))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("watch")), prepend=os.pathsep)
    yield
    assert set(log.read_text().splitlines()) == {"local"}  # Empty, it would have seen nothing.
