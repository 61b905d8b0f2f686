"""The default runtime. TFSERVING_IMAGE names tensorflow/serving or the stand-in's image."""

import os

import pytest

from drawn_data import drawn_dataset
from kubernetes_tools import REPOSITORY, TAG
from leafscope.client import Client
from leafscope.imaging.files import PhotoFinder
from processes import eventually, run
from traffic import steady_traffic

IMAGE = os.environ.get("TFSERVING_IMAGE", "")
VALUES = {
    "tfserving": {"image": dict(zip(("repository", "tag"), IMAGE.rsplit(":", 1), strict=False))},
    **{name: {"replicas": 1} for name in ("gateway", "classification", "severity")},
}
pytestmark = pytest.mark.skipif(not IMAGE, reason="set TFSERVING_IMAGE, and load the full image")


@pytest.fixture(scope="module")
def release(namespace):
    namespace.install(**VALUES)
    return namespace


def test_helm_test_passes_on_the_shipped_model(release):
    assert "leafscope-classifier/" in release.helm("test", "demo", "--logs")


@pytest.mark.skipif(not os.environ.get("DATA"), reason="set DATA")
def test_it_agrees_with_litert_where_they_answer(release, client):
    photos = [*PhotoFinder().find(f"{os.environ['DATA']}/photos/test")][
        :: int(os.environ.get("EVERY", 8))
    ]
    served = Client(f"{release.gateway}:50051").diagnose_many(photos)
    pairs = zip(served, client.diagnose_many(photos), strict=True)
    same = [
        a.predictions[0].label == b.predictions[0].label
        for a, b in pairs
        if not (a.doubt and b.doubt)
    ]
    print(f"{sum(same)} of {len(same)} agree, of {len(photos)} photos")
    assert sum(same) >= 0.99 * len(same) > 0.5 * len(photos)


def test_no_call_fails_through_a_change_to_a_users_bundle_and_then_its_next_version(
    release, tmp_path
):
    data = drawn_dataset(tmp_path)
    run("train", data / "recipe.yaml", "--data", data, "--out", data)
    claim = {"persistentVolumeClaim": {"claimName": "models"}}

    def install(**model):
        release.install(
            **VALUES | {"classification": {"replicas": 1, "model": {"volume": claim, **model}}}
        )

    def in_loader(*command):
        return release.kubectl("exec", "loader", "--", *command)

    start_loader(release)
    own = f"/models/{release.name}"
    in_loader("mkdir", own)
    release.kubectl("cp", "--no-preserve", data / "bundle", f"loader:{own}/bundle")
    with steady_traffic(release.gateway) as traffic:
        eventually(lambda: traffic.answers)
        install(path=f"{release.name}/bundle")
        in_loader("leafscope", "export", f"{own}/bundle", "--repository", f"{own}/published")
        install(path=f"{release.name}/published", repository=True)
        in_loader("cp", "-r", f"{own}/published/1", f"{own}/published/draft")
        in_loader("mv", f"{own}/published/draft", f"{own}/published/2")
        eventually(lambda: traffic.answers[-1][0] == "okra/2", 90)
    in_loader("rm", "-r", own)
    release.kubectl("delete", "persistentvolume", release.name, "--wait=false")
    assert traffic.failures == []
    crops = {(model.split("/")[0], label.startswith("okra/")) for model, label in traffic.answers}
    assert crops == {("leafscope-classifier", False), ("okra", True)}


def start_loader(release):
    """A claim on the one node's /var/tmp, and a pod that can write to it."""
    storage = {"accessModes": ["ReadWriteOnce"], "storageClassName": release.name}
    volume = storage | {"capacity": {"storage": "1Gi"}, "hostPath": {"path": "/var/tmp"}}
    container = {
        "name": "loader",
        "image": f"{REPOSITORY}:{TAG}-full",
        "command": ["sleep", "1800"],
    }
    container["securityContext"] = {
        "allowPrivilegeEscalation": False,
        "capabilities": {"drop": ["ALL"]},
    }
    pod = {
        "terminationGracePeriodSeconds": 0,
        "securityContext": {"runAsNonRoot": True, "seccompProfile": {"type": "RuntimeDefault"}},
        "containers": [container | {"volumeMounts": [{"name": "models", "mountPath": "/models"}]}],
        "volumes": [{"name": "models", "persistentVolumeClaim": {"claimName": "models"}}],
    }
    release.apply(
        *(
            {"apiVersion": "v1", "kind": kind, "metadata": {"name": name}, "spec": spec}
            for kind, name, spec in (
                ("PersistentVolume", release.name, volume),
                (
                    "PersistentVolumeClaim",
                    "models",
                    storage | {"resources": {"requests": {"storage": "1Gi"}}},
                ),
                ("Pod", "loader", pod),
            )
        )
    )
    release.kubectl("wait", "pod/loader", "--for=condition=Ready", "--timeout=2m")
