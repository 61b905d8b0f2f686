"""These tests play the KubeRay operator, so they need a cluster with its CRDs but without it."""

import json
import os
import subprocess

import pytest
import yaml

from kubernetes_tools import CHART, REPOSITORY, TAG, rendered, with_image
from processes import COMMAND, eventually, leafscope, run

JOB = "--image", "leafscope:1-full", "--workers", 4, "--gpus-per-worker", 2
TUNE = "--", "tune", "--data", "photos", "--out", "search"


@pytest.fixture
def name(namespace, monkeypatch):
    monkeypatch.setenv("LEAFSCOPE_NAMESPACE", namespace.name)
    return run("cluster", "submit", *JOB, *TUNE).strip()


def set_status(namespace, name, deployment, job, **more):
    status = {"status": {"jobDeploymentStatus": deployment, "jobStatus": job, **more}}
    namespace.kubectl(
        "patch", "rayjob", name, "--subresource=status", "--type=merge", "-p", json.dumps(status)
    )


@pytest.mark.parametrize(
    ("deployment", "job", "word", "status"),
    [
        ("Complete", "SUCCEEDED", "succeeded", 0),
        ("Complete", "FAILED", "failed", 1),
        ("Complete", "STOPPED", "stopped", 1),
        ("Failed", "RUNNING", "failed", 1),
        ("ValidationFailed", "", "validationfailed", 1),
        ("Suspended", "", "suspended", 1),
    ],
)
def test_status_and_waiting_tell_each_end(namespace, name, deployment, job, word, status):
    set_status(namespace, name, "Running", "RUNNING")
    assert run("cluster", "status", name) == f"{name}: running\n"
    with subprocess.Popen(
        [COMMAND, "cluster", "status", name, "--wait"], stdout=subprocess.PIPE, text=True
    ) as waiting:
        assert waiting.stdout.readline() == f"{name}: running\n"
        set_status(namespace, name, deployment, job, message="the cause")
        assert (waiting.stdout.read(), waiting.wait()) == (f"{name}: {word}: the cause\n", status)
    assert word in run("cluster", "status", name, status=status)


def test_a_missing_operator_a_taken_name_and_a_cancelled_job_are_named(name):
    assert "install the KubeRay operator" in run(
        "cluster", "status", name, "--wait", "--patience", 0, status=1
    )
    assert "already exists" in run("cluster", "submit", "--name", name, *JOB, *TUNE, status=2)
    assert "has no log yet" in run("cluster", "logs", name, status=1)
    run("cluster", "cancel", name)
    assert "not found" in run("cluster", "status", name, status=2)


def test_a_job_is_submitted_once_for_its_owner_and_never_taken_from_another(namespace, name):
    namespace.kubectl("create", "configmap", "owner")
    submit = "cluster", "submit", "--owner", "owner", *JOB
    assert "already exists" in run(*submit, "--name", name, *TUNE, status=2)
    for claim in ("first", "second"):
        assert run(*submit, "--name", "owned", "--volume", claim, *TUNE) == "owned\n"
    assert '"claimName": "first"' in json.dumps(namespace.get("rayjob", "owned"))


def test_its_pods_pass_the_restricted_policy(namespace, name):
    spec = json.loads(namespace.kubectl("get", "rayjob", name, "-o", "json"))["spec"]
    groups = spec["rayClusterSpec"]["headGroupSpec"], *spec["rayClusterSpec"]["workerGroupSpecs"]
    for template in (spec["submitterPodTemplate"], *(group["template"] for group in groups)):
        pod = {
            "apiVersion": "v1",
            "kind": "Pod",
            "metadata": {"name": "trial"},
            "spec": template["spec"],
        }
        assert "created" in namespace.apply(pod, options=["--dry-run=server"])


def search_account_environment(namespace, tmp_path):
    """The variables under which a command acts as the chart's ServiceAccount."""
    config = yaml.safe_load(namespace.kubectl("config", "view", "--raw", "--minify"))
    config["users"][0]["user"] = {
        "token": namespace.kubectl("create", "token", "demo-leafscope-search")
    }
    (tmp_path / "config").write_text(json.dumps(config))
    return os.environ | {"KUBECONFIG": str(tmp_path / "config")}


def test_the_charts_role_is_needed_and_is_enough(namespace, name, tmp_path):
    resources = rendered(search={"rbac": {"enabled": True}})
    account, *grants = (
        yaml.safe_load(
            json.dumps(resources[kind, "demo-leafscope-search"]).replace("plants", namespace.name)
        )
        for kind in ("ServiceAccount", "Role", "RoleBinding")
    )
    namespace.apply(account)
    env = search_account_environment(namespace, tmp_path)
    refused = leafscope("cluster", "submit", *JOB, *TUNE, env=env, status=2).stderr
    assert "permission to create rayjobs.ray.io" in refused

    spec = json.loads(namespace.kubectl("get", "rayjob", name, "-o", "json"))["spec"][
        "submitterPodTemplate"
    ]["spec"]
    spec["containers"][0] |= {
        "image": f"{REPOSITORY}:{TAG}",
        "command": ["echo", "trial 1 finished"],
    }
    metadata = {"name": "submitter", "labels": {"job-name": name}}
    namespace.apply(
        *grants, {"apiVersion": "v1", "kind": "Pod", "metadata": metadata, "spec": spec}
    )
    phase = "get", "pod", "submitter", "-o", "jsonpath={.status.phase}"
    eventually(lambda: namespace.kubectl(*phase) == "Succeeded", 120)
    assert leafscope("cluster", "logs", name, env=env).stdout == "trial 1 finished\n"
    leafscope(
        "cluster",
        "cancel",
        leafscope("cluster", "submit", *JOB, *TUNE, env=env).stdout.strip(),
        env=env,
    )


def test_the_charts_search_runs_once_for_each_name_and_goes_with_the_release(
    own_namespace, tmp_path
):
    """The Job's pod needs the full image, so its command is run here, as its ServiceAccount."""

    def install(**search):
        services = "gateway", "classification", "severity", "augmentation"
        idle = {name: {"replicas": 0} for name in services}
        image = {"repository": REPOSITORY, "tag": TAG, "pullPolicy": "Never"}
        values = with_image(idle | {"image": image, "search": {"enabled": True, **search}})
        own_namespace.helm("upgrade", "--install", "demo", CHART, "-f", "-", text=values)
        (job,) = own_namespace.get("jobs")["items"]
        env = search_account_environment(own_namespace, tmp_path)
        arguments = job["spec"]["template"]["spec"]["containers"][0]["args"]
        leafscope(*arguments, env=env | {"LEAFSCOPE_NAMESPACE": own_namespace.name})

    def rayjobs():
        return {each["metadata"]["name"]: each for each in own_namespace.get("rayjobs")["items"]}

    install(workers=2)
    first = rayjobs()
    assert "--workers 2" in first["demo-leafscope-search"]["spec"]["entrypoint"]
    install(workers=3)
    assert rayjobs() == first
    install(workers=3, name="second")
    assert "--workers 3" in rayjobs()["demo-leafscope-second"]["spec"]["entrypoint"]
    assert eventually(lambda: len(rayjobs()) == 1, 60)
    own_namespace.helm("uninstall", "demo")
    assert eventually(lambda: not rayjobs(), 60)
