from importlib.metadata import version

import pytest
import yaml

from leafscope_tuning.cluster.jobs import JobStatus
from processes import run

TUNE = ("--", "tune", "--data", "photos", "--out", "search")


def dry_run(*arguments, status=0):
    return run("cluster", "submit", "--dry-run", "--image", "r/l:1-full", *arguments, status=status)


def test_a_dry_run_prints_the_job_with_no_cluster(monkeypatch):
    monkeypatch.setenv("KUBECONFIG", "/dev/null")
    places = "--node-selector", "pool=gpu", "--toleration", "spot=yes:NoSchedule"
    job = yaml.safe_load(dry_run("--workers", 4, "--gpus-per-worker", 2, *places, *TUNE))
    assert job["spec"]["entrypoint"].endswith("--out search --workers 4 --gpus-per-worker 2")
    assert job["spec"]["rayClusterSpec"]["rayVersion"] == version("ray")
    (group,) = job["spec"]["rayClusterSpec"]["workerGroupSpecs"]
    assert group["replicas"] == 0  # A search does not wait for the whole pool.
    pod = group["template"]["spec"]
    assert (group["minReplicas"], group["maxReplicas"], pod["nodeSelector"]) == (
        0,
        4,
        {"pool": "gpu"},
    )
    assert pod["containers"][0]["resources"]["limits"] == {
        "cpu": 8,
        "memory": "32Gi",
        "nvidia.com/gpu": 2,
    }
    assert pod["tolerations"] == [
        {"key": "nvidia.com/gpu", "operator": "Exists"},
        {"key": "spot", "operator": "Equal", "value": "yes", "effect": "NoSchedule"},
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--name", "x" * 48, *TUNE), "47"),
        (("--min-workers", 2, *TUNE), "over --workers"),
        (("--memory-per-worker", 16, *TUNE), "unit"),
        (("--node-selector", "gpu", *TUNE), "KEY=VALUE"),
        (("--toleration", '{"key": ', *TUNE), "write the toleration"),
        (("--", "tune", "--out", "a"), "needs --data"),
        ((*TUNE, "--trails", "12"), "No such option: --trails"),
        ((*TUNE, "12"), "does not take '12'"),
        (("--", "train", "--data", "photos"), "needs recipe"),
        (("--", "dataset", "balance", "photos"), "needs --per-class"),
        ((*TUNE, "--gpus-per-worker=4"), "no pod has 4 GPUs"),
        (("--", "serve"), "give `tune"),
        ((*TUNE, "--recipe", "a.yaml; reboot"), "cannot go to the cluster"),
        ((*TUNE, "--recipe", "$(id)"), "cannot go to the cluster"),
        (("--", "tune", "--out=/tmp/search"), "would be lost"),
        (("--", "tune", "--out", "../search"), "would be lost"),
    ],
)
def test_a_job_that_would_go_wrong_is_refused(arguments, cause):
    assert cause in dry_run(*arguments, status=2)


def test_complete_alone_is_no_success():
    assert JobStatus("Complete", "FAILED", "").failed
    assert not JobStatus("Complete", "SUCCEEDED", "").failed
    assert not JobStatus("Retrying", "FAILED", "").ended


@pytest.mark.parametrize(("options", "user"), [((), 10001), (("--openshift",), None)])
def test_every_pod_has_the_images_user_unless_openshift_assigns_one(options, user):
    spec = yaml.safe_load(dry_run(*options, *TUNE))["spec"]
    groups = spec["rayClusterSpec"]["headGroupSpec"], *spec["rayClusterSpec"]["workerGroupSpecs"]
    for pod in (spec["submitterPodTemplate"], *(group["template"] for group in groups)):
        security = pod["spec"]["securityContext"]
        assert [security.get(key) for key in ("runAsUser", "runAsGroup", "fsGroup")] == [user] * 3
        assert security["runAsNonRoot"]
