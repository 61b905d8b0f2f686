"""Both kinds of head call out to nothing. The fixture in conftest.py does the watching."""

import os
import secrets
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import pytest
import ray
import yaml

from leafscope_training.launch import ray_cluster
from processes import COMMAND, eventually, kill_family, run


@pytest.mark.parametrize("address", [None, "local"])
def test_a_local_head_starts_no_api_server_and_writes_nothing_at_home(
    address, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    with ray_cluster.connected(address):
        assert ray.get(ray.remote(lambda: Path.home()).remote()) == tmp_path
        family = psutil.Process().children(recursive=True)
        programs = {Path(word).name for each in family for word in each.cmdline()[:3]}
    assert ("raylet" in programs, "dashboard.py" in programs) == (True, False)
    assert not any(tmp_path.iterdir())


def test_a_head_with_the_rayjobs_settings_neither_reports_nor_asks_where_it_runs(tmp_path_factory):
    command = "--", "tune", "--data", "photos", "--out", "search"
    job = yaml.safe_load(run("cluster", "submit", "--dry-run", "--image", "i", *command))
    head = job["spec"]["rayClusterSpec"]["headGroupSpec"]
    pod, root = head["template"], tmp_path_factory.mktemp("pod")
    (container,) = pod["spec"]["containers"]

    # What the kubelet would do, with `root` as the container's file system.
    (volume,) = (each for each in pod["spec"]["volumes"] if "downwardAPI" in each)
    (mount,) = (each for each in container["volumeMounts"] if each["name"] == volume["name"])
    (item,) = (each for each in volume["downwardAPI"]["items"] if each["path"] == mount["subPath"])
    (file := Path(f"{root}{mount['mountPath']}")).parent.mkdir(parents=True)
    file.write_text(pod["metadata"]["annotations"][item["fieldRef"]["fieldPath"].split("'")[1]])
    variables = {each["name"]: each["value"] for each in container["env"]}
    variables["HOME"] = f"{root}{variables['HOME']}"
    variables["RAY_AUTH_TOKEN"] = secrets.token_hex()  # As KubeRay gives one.
    assert file == Path(variables["HOME"], "ray_bootstrap_config.yaml")

    flags = [
        f"--{name}" if value == "true" else f"--{name}={value}"
        for name, value in head["rayStartParams"].items()
    ]
    start = [sys.executable, COMMAND.with_name("ray"), "start", "--head", "--block", *flags]
    with TemporaryDirectory() as short:  # Ray's sockets lie in it, and their paths are limited.
        process = subprocess.Popen([*start, f"--temp-dir={short}"], env=os.environ | variables)
        log = Path(short, "session_latest", "logs", "dashboard.log")

        def past_asking():
            """It logs this after it would have asked, and just before it would report."""
            assert process.poll() is None
            return log.exists() and "reporting is disabled" in log.read_text()

        try:
            eventually(past_asking, 120)
            time.sleep(3)
        finally:
            kill_family(process)


def test_a_worker_that_was_given_no_gpu_sees_none_and_nccl_keeps_to_loopback(monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0,1")
    with ray_cluster.connected(None):
        seen = ray.get(ray.remote(lambda: dict(os.environ)).remote())
    assert (seen["CUDA_VISIBLE_DEVICES"], seen["NCCL_SOCKET_IFNAME"]) == ("", "lo")
