"""`leafscope serve --processes`, whose processes must look like one server from outside."""

import os
import signal
import time

import psutil
import pytest
import requests

from calls import post
from drawing import SAMPLE, encoded, leaf
from leafscope.server.readiness import GroupReadiness
from processes import eventually, leafscope, server
from uploads import body_for, scraped, upload

TWO = "--processes", 2, "--metrics-port", 0


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    feedback = "--feedback", tmp_path_factory.mktemp("kept"), "--feedback-quota-mb", 1
    with server(*TWO, *feedback) as process:
        eventually(lambda: is_ready(process))
        yield process
        process.terminate()  # Killing it would leave its folder of metrics.
        process.wait(30)


def is_ready(process):
    return requests.get(f"{process.metrics}/readyz", timeout=30).ok


def children(process):
    return psutil.Process(process.pid).children()


def ports_of(child):
    return {each.laddr.port for each in child.net_connections() if each.status == "LISTEN"}


def test_both_processes_listen_on_each_port_and_the_parent_on_none(two):
    named = {int(each.rpartition(":")[2]) for each in (two.address, two.url, two.metrics)}
    assert [ports_of(child) for child in children(two)] == [named, named]
    assert ports_of(psutil.Process(two.pid)) == set()


def test_a_scrape_counts_the_calls_of_every_process(two):
    """Each call has its own connection, so the chance that one process gets all is 1 in 2^23."""
    for way in ["unary", "http"] * 12:
        with upload(two, way, body_for(way, b"text")) as status:
            assert status() == "INVALID_ARGUMENT"
    with upload(two, "http", body_for("http", bytes(500_000)), stalled=True):
        eventually(lambda: scraped(two)["leafscope_reserved_bytes", "calls"] > 500_000)
        scrapes = [scraped(two) for _ in range(8)]
    for metrics in scrapes:
        assert metrics["leafscope_requests_total", "Diagnose", "INVALID_ARGUMENT"] == 24
        assert metrics["leafscope_admitted_calls", "diagnosis"] == 1
        assert [value for (name, *_), value in metrics.items() if "model_info" in name] == [1]
        assert all(metrics["process_resident_memory_bytes", str(x.pid)] for x in children(two))


def test_it_gives_the_answer_of_one_process(two, url):
    ours, theirs = (post(each, "classify", SAMPLE.read_bytes()).json() for each in (two.url, url))
    assert ours["predictions"] == theirs["predictions"]


def test_the_processes_share_one_feedback_quota(two):
    """A photo counts as at least 50 kB, so 20 fill a megabyte."""
    photos = [encoded(leaf(3, seed, side=96)[0]) for seed in range(24)]
    replies = [post(two.url, "feedback", photo, label="okra/rust") for photo in photos]
    assert [each.status_code for each in replies] == [200] * 20 + [429] * 4


def test_a_second_server_cannot_join_its_port(two):
    port = two.address.rpartition(":")[2]
    refused = leafscope("serve", "severity", *TWO, "--port", port, status=2, timeout=60)
    assert "choose another --port" in refused.stderr


def test_a_fault_at_the_start_is_reported_once(tmp_path):
    arguments = "severity", *TWO, "--port", 0, "--api-keys", tmp_path / "missing"
    assert leafscope("serve", *arguments, status=2, timeout=60).stderr.count("no key file") == 1


def test_a_call_in_progress_is_answered_after_a_stop_signal(tmp_path):
    with server(*TWO, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        with upload(process, "unary", body_for("unary", SAMPLE.read_bytes())) as status:
            eventually(lambda: scraped(process)["leafscope_admitted_calls", "diagnosis"])
            process.terminate()
            assert status() == "OK"
        assert process.wait(30) == 0
    assert [*tmp_path.iterdir()] == []


def test_the_server_ends_with_an_error_when_one_process_dies():
    with server("severity", *TWO) as process:
        eventually(lambda: is_ready(process))
        victim, other = children(process)
        victim.kill()
        assert process.wait(30) == 1
        assert f"process {victim.pid} ended with status {-signal.SIGKILL}" in process.log()
        assert not other.is_running()


def test_no_process_outlives_a_killed_parent(tmp_path):
    with server("severity", *TWO, env=os.environ | {"TMPDIR": str(tmp_path)}) as process:
        process.kill()
        assert "Traceback" not in process.log(30)  # The log ends once no process holds it open.


def test_a_process_is_unready_while_another_is_unready_or_silent(monkeypatch):
    group = GroupReadiness(2)
    assert not group.others_ready(0)
    group.report(1, True)
    assert (group.others_ready(0), group.others_ready(1)) == (True, False)
    later = time.monotonic() + 60
    monkeypatch.setattr(time, "monotonic", lambda: later)
    assert not group.others_ready(0)
