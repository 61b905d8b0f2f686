"""The RayJob's own pod templates, run as pods on a shared volume. These tests play KubeRay."""

import re
import secrets
from pathlib import Path

import psutil
import pytest
import yaml

from drawing import ROOT
from drawn_data import drawn_dataset
from kubernetes_tools import FULL_IMAGE, needs_full_image, resource
from processes import eventually, run
from shared_volume import CLAIM_NAME, shared_volume

pytestmark = needs_full_image

POOL = "--workers", 2, "--cpus-per-worker", 1, "--memory-per-worker", "4Gi"
# A node that fails says why only in its own files, which go with its pod.
WITH_LOGS = '"$@" || { cd /tmp/ray/session_latest/logs; tail -n 60 raylet.out *agent.log; exit 1; }'
# Ray's workers run at low priority, so a tight loop of kubectl would starve them.
PAUSE_SECONDS = 1
SPACE = """\
format_version: 1
epochs: 3
trials: 4
dimensions: {learning_rate: {low: 0.0005, high: 0.005, log: true}}
"""


class RayCluster:
    """Starts pods from the templates, adding only what the operator adds."""

    def __init__(self, volume):
        self.volume, self.namespace, self.token = volume, volume.namespace, secrets.token_hex()
        self.spec = self.rayjob("tune", "--data", "photos", "--out", "search")["rayClusterSpec"]

    def rayjob(self, *command):
        options = "--dry-run", "--image", FULL_IMAGE, "--volume", CLAIM_NAME, *POOL
        return yaml.safe_load(run("cluster", "submit", *options, "--", *command))["spec"]

    def start_head(self):
        flags = "--head", "--no-monitor", "--dashboard-host=0.0.0.0", "--memory=8589934592"
        self._start_node("head", self.spec["headGroupSpec"], *flags)
        self.head = self.namespace.get("pod", "head")["status"]["podIP"]
        self.wait_for_line("head", "Ray runtime started")

    def start_worker(self, name):
        (group,) = self.spec["workerGroupSpecs"]
        self._start_node(name, group, f"--address={self.head}:6379", "--num-cpus=1")

    def submit(self, name, *command):
        job = self.rayjob(*command)
        submit = "ray", "job", "submit", f"--address=http://{self.head}:8265", "--"
        self._start(name, job["submitterPodTemplate"], [*submit, *job["entrypoint"].split()])

    def log(self, name):
        return self.namespace.kubectl("logs", name)

    def phase(self, name):
        return self.namespace.get("pod", name)["status"]["phase"]

    def wait_for_line(self, name, pattern):
        eventually(
            lambda: self.phase(name) != "Running" or re.search(pattern, self.log(name)),
            400,
            PAUSE_SECONDS,
        )
        assert self.phase(name) == "Running", self.log(name)

    def replace_worker(self, old, new):
        self.namespace.kubectl("delete", "pod", old, "--grace-period=1")
        self.start_worker(new)

    def output(self, name):
        eventually(lambda: self.phase(name) != "Running", 500, PAUSE_SECONDS)
        assert self.phase(name) == "Succeeded", self.log(name)
        return self.log(name)

    def _start_node(self, name, group, *flags):
        own = [
            f"--{key}" if value == "true" else f"--{key}={value}"
            for key, value in group["rayStartParams"].items()
        ]
        start = (
            "sh",
            "-c",
            WITH_LOGS,
            "sh",
            "ray",
            "start",
            "--block",
            "--node-ip-address=$(POD_IP)",
        )
        self._start(name, group["template"], [*start, *flags, *own])

    def _start(self, name, template, command):
        pod = resource("Pod", name, template["spec"] | {"restartPolicy": "Never"})
        pod["metadata"] |= template.get("metadata", {})
        (container,) = template["spec"]["containers"]
        variables = {"RAY_AUTH_MODE": "token", "RAY_AUTH_TOKEN": self.token}
        variables["PYTHONUNBUFFERED"] = "1"  # Or the submitter would print its log only at the end.
        if "volumeMounts" in container:
            own = f"/data/{self.volume.folder}"
            variables |= {"PYTHONPATH": f"{own}/watch", "HOSTS_LOG": f"{own}/hosts"}
            variables["HOSTS_ALLOWED"] = self.pod_network
        env = [
            *container.get("env", []),
            *({"name": key, "value": value} for key, value in variables.items()),
            {"name": "POD_IP", "valueFrom": {"fieldRef": {"fieldPath": "status.podIP"}}},
        ]
        # The one node could not otherwise fit a head and two workers.
        resources = container["resources"] | {"requests": {"cpu": "50m", "memory": "256Mi"}}
        changes = {"command": command, "env": env, "resources": resources}
        pod["spec"]["containers"] = [container | changes]
        self.namespace.apply(pod)
        self.namespace.kubectl("wait", f"pod/{name}", "--for=condition=Ready", "--timeout=2m")

    @property
    def pod_network(self):
        return self.namespace.get("pod", "loader")["status"]["podIP"] + "/16"


@pytest.fixture(scope="module")
def _no_route_out(namespace):
    """Ray runs only on a node in this network namespace, and only if that has no default route."""
    (node,) = namespace.get("nodes")["items"]
    ours = {each.address for link in psutil.net_if_addrs().values() for each in link}
    is_here = any(each["address"] in ours for each in node["status"]["addresses"])
    routes = [line.split() for line in Path("/proc/net/route").read_text().splitlines()]
    if not is_here or any(destination == "00000000" for _, destination, *_ in routes):
        pytest.skip("Ray is tested only on a cluster with no route out")


@pytest.fixture(scope="module")
def ray(_no_route_out, namespace, tmp_path_factory):
    data = drawn_dataset(tmp_path_factory.mktemp("photos"))
    (data / "space.yaml").write_text(SPACE)
    with shared_volume(namespace, FULL_IMAGE) as volume:
        volume.copy(data, "photos")
        volume.copy(ROOT / "tests" / "on_ray" / "watch", "watch")
        cluster = RayCluster(volume)
        try:
            cluster.start_head()
            cluster.start_worker("worker-1")
            cluster.start_worker("worker-2")
            yield cluster
            assert volume.run("sort", "--unique", "hosts") == "local\n"
        finally:
            selector = "--selector=app.kubernetes.io/part-of=leafscope-search"
            namespace.kubectl("delete", "pods", selector, "--grace-period=1")


def test_two_workers_train_through_the_loss_of_one(ray):
    photos, out = f"{ray.volume.folder}/photos", f"{ray.volume.folder}/run"
    ray.submit("train", "train", f"{photos}/recipe.yaml", "--data", photos, "--out", out)
    ray.wait_for_line("train", "epoch 3 of")
    ray.replace_worker("worker-1", "worker-3")
    starts = re.findall(r"on 2 devices, with (\d+) epochs done", ray.output("train"))
    assert starts[0] == "0"
    assert int(starts[-1]) >= 2
    assert "main.tflite" in ray.volume.run("ls", "run/bundle")


def test_a_search_ends_through_the_loss_of_a_worker(ray):
    photos, out = f"{ray.volume.folder}/photos", f"{ray.volume.folder}/search"
    files = "--recipe", f"{photos}/recipe.yaml", "--space", f"{photos}/space.yaml"
    ray.submit("tune", "tune", "--data", photos, "--out", out, *files)
    ray.wait_for_line("tune", r"trial \d+ of")
    ray.replace_worker("worker-2", "worker-4")
    print(ray.output("tune"))
    trials = ray.volume.run("cat", "search/trials.csv").splitlines()[1:]
    assert len(trials) == 4
    assert [each for each in trials if "failed" in each] == []
    assert "learning_rate" in ray.volume.run("cat", "search/recipe.yaml")
