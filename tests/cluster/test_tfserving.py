"""The default runtime. TFSERVING_IMAGE names tensorflow/serving or the stand-in's image."""

import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from drawing import SAMPLE
from drawn_data import drawn_dataset
from kubernetes_tools import FULL_IMAGE, RUNTIMES, needs_full_image
from leafscope.client import Client
from leafscope.imaging.files import PhotoFinder
from processes import eventually, run
from shared_volume import CLAIM, shared_volume
from traffic import Entrance, steady_traffic

SINGLE = {name: {"replicas": 1} for name in ("gateway", "classification", "severity")}
VALUES = RUNTIMES["tfserving"] | SINGLE
pytestmark = needs_full_image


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


def test_a_burst_of_calls_is_not_refused_for_tf_servings_threads(release):
    client = Client(f"{release.addresses('classification')[0]}:50052")
    with ThreadPoolExecutor(32) as callers:
        answers = list(callers.map(client.classify, [SAMPLE] * 32))
    assert len({each.predictions[0].label for each in answers}) == 1


def test_no_call_fails_through_a_change_to_a_repository_and_then_its_next_version(
    release, tmp_path
):
    data = drawn_dataset(tmp_path)
    run("train", data / "recipe.yaml", "--data", data, "--out", data)
    with shared_volume(release, FULL_IMAGE) as volume:
        volume.copy(data / "bundle", "bundle")
        volume.run("leafscope", "export", "bundle", "--repository", "published")
        model = {"volume": CLAIM, "path": f"{volume.folder}/published", "repository": True}
        with steady_traffic(Entrance.at(release.gateway)) as traffic:
            eventually(lambda: traffic.answers)
            release.install(**VALUES | {"classification": {"replicas": 1, "model": model}})
            volume.run("cp", "-r", "published/1", "published/draft")
            volume.run("mv", "published/draft", "published/2")
            eventually(lambda: traffic.answers[-1][0] == "okra/2", 90)
    assert traffic.failures == []
    crops = {(model.split("/")[0], label.startswith("okra/")) for model, label in traffic.answers}
    assert crops == {("leafscope-classifier", False), ("okra", True)}
