"""The chart behind a real Traefik, as in examples/traefik: with keys, and TLS on both sides."""

import queue
import time
from contextlib import suppress
from dataclasses import dataclass, replace

import pytest
import requests
from PIL import Image
from trustme import CA

from certificates import issue
from drawing import SAMPLE, leaf, saved
from kubernetes_tools import REPOSITORY, RUNTIMES, TAG, Namespace, needs_full_image, new_namespace
from leafscope.client import UnauthenticatedError
from processes import eventually, run
from shared_volume import CLAIM, shared_volume
from traefik import EXAMPLE, traefik
from traffic import Entrance, steady_traffic

# OpenShift runs each pod as a user that the image has never heard of.
ASSIGNED_USER = {"runAsUser": 1_000_680_000, "runAsGroup": 0}
# Longer than Traefik (90 s) and the gateway (100 s) keep an idle connection between them.
IDLE_SECONDS = 105


@dataclass
class Release:
    namespace: Namespace
    runtime: str
    entrance: Entrance = None

    def install(self, **model):
        values = RUNTIMES[self.runtime] | {
            "ingress": {"host": "localhost"},
            "podSecurityContext": ASSIGNED_USER,
            "gateway": {"replicas": 1},
            "severity": {"replicas": 1},
            "classification": {"replicas": 1, "runtime": self.runtime, "model": model},
        }
        self.namespace.install("-f", EXAMPLE / "values.yaml", **values)


@pytest.fixture(
    scope="module", params=["litert", pytest.param("tfserving", marks=needs_full_image)]
)
def release(request, tmp_path_factory):
    """Each side has its own authority, so a call shows that Traefik checked the gateway's."""
    work = tmp_path_factory.mktemp("certificates")
    public = issue(work / "public", authority := CA(), "localhost")
    gateway = issue(work / "gateway", CA(), "demo-leafscope-gateway")
    with new_namespace() as namespace, traefik(namespace, gateway) as port:
        create = "create", "secret", "generic"
        namespace.kubectl(*create, "leafscope-public-tls", f"--from-file={public}")
        namespace.kubectl(*create, "leafscope-gateway-tls", f"--from-file={gateway}")
        namespace.kubectl(*create, "leafscope-keys", "--from-literal=keys=key-1")
        address, trusted = f"localhost:{port}", issue(work / "callers", authority)
        made = Release(
            namespace, request.param, Entrance(address, f"https://{address}", "key-1", trusted)
        )
        made.install()
        eventually(lambda: is_routed(made.entrance), 60)
        yield made


def is_routed(entrance):
    with suppress(requests.ConnectionError):
        return entrance.session().get(f"{entrance.url}/v1/model", timeout=20).ok


def by_http(entrance, photo, session=None):
    files = {"image": photo.read_bytes()}
    return (session or entrance.session()).post(
        f"{entrance.url}/v1/diagnose", files=files, timeout=60
    )


@pytest.mark.parametrize("key", ["", "key-2"])
def test_a_caller_without_the_key_is_refused(release, key):
    stranger = replace(release.entrance, key=key)
    assert by_http(stranger, SAMPLE).status_code == 401
    with pytest.raises(UnauthenticatedError):
        stranger.client().diagnose(SAMPLE)


def test_a_photo_of_20_megabytes_gets_the_same_answer_by_each_kind_of_call(release, tmp_path):
    photo = tmp_path / "large.tiff"
    Image.open(SAMPLE).convert("RGB").resize((2600, 2600)).save(photo)
    assert photo.stat().st_size > 20_000_000
    client = release.entrance.client(timeout=60)
    answers = [client.diagnose(photo), *client.diagnose_many([photo])]
    labels = [each.predictions[0].label for each in answers]
    assert labels == [by_http(release.entrance, photo).json()["predictions"][0]["label"]] * 2


def test_idle_connections_and_an_idle_stream_go_on_working(release):
    entrance, photos = release.entrance, queue.SimpleQueue()
    client, session = entrance.client(), entrance.session()
    stream = client.diagnose_many(iter(photos.get, None))
    try:
        for pause in (0, IDLE_SECONDS):
            time.sleep(pause)
            photos.put(SAMPLE)
            assert next(stream).predictions[0].label == client.diagnose(SAMPLE).predictions[0].label
            assert by_http(entrance, SAMPLE, session).ok
    finally:
        photos.put(None)


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    work = tmp_path_factory.mktemp("taught")
    for name, spots in (("healthy", 0), ("leaf_spot", 6)):
        for seed in range(11):
            saved(
                work / "photos" / "kale" / name / f"{seed}.png", leaf(spots, 100 * spots + seed)[0]
            )
    run("teach", "labels", work / "photos", "--out", work / "with-kale")
    return work / "with-kale"


def test_no_call_is_lost_through_a_restart_and_a_rollout_of_a_taught_bundle(release, taught):
    namespace = release.namespace
    gateways = namespace.addresses("gateway")
    with shared_volume(namespace, f"{REPOSITORY}:{TAG}") as volume:
        volume.copy(taught, "with-kale")
        with steady_traffic(release.entrance) as traffic:
            eventually(lambda: traffic.answers)
            namespace.kubectl("rollout", "restart", "deployment")
            namespace.kubectl("rollout", "status", "deployment", "--timeout=5m")
            release.install(volume=CLAIM, path=f"{volume.folder}/with-kale")
            namespace.wait_for_old_pods()
            eventually(lambda: traffic.answers[-1][0] == "with-kale/1")
    print(f"{len(traffic.answers)} diagnoses, and {len(traffic.failures)} failed calls")
    assert traffic.failures == []
    assert traffic.answers[0][0].startswith("leafscope-classifier/")
    assert namespace.addresses("gateway") != gateways
    labels = release.entrance.client().describe_model().labels
    assert "kale/leaf_spot" in [each.label for each in labels]
