"""Sharing one photo's work with helper threads."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from leafscope.execution import parallel
from leafscope.execution.parallel import map_with_help


@pytest.fixture(autouse=True)
def one_helper(monkeypatch):
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(parallel, "_helpers", lambda: pool)
        yield


def test_a_helper_works_beside_the_caller():
    both = threading.Barrier(2, timeout=30)
    assert sorted(map_with_help(lambda _: both.wait(), "ab")) == [0, 1]


def test_nested_work_keeps_its_order_with_one_helper_for_all():
    def row(first):
        return map_with_help(lambda second: (first, second), range(9))

    assert map_with_help(row, range(9)) == [[(a, b) for b in range(9)] for a in range(9)]


@pytest.mark.parametrize("bad", range(4))
def test_an_error_reaches_the_caller(bad):
    with pytest.raises(ZeroDivisionError):
        map_with_help(lambda number: 1 / (number - bad), range(4))
