import os
from pathlib import Path

import pytest


def pytest_itemcollected(item):
    item.add_marker("external")


@pytest.fixture(scope="session")
def data():
    return Path(os.environ["DATA"]).resolve()
