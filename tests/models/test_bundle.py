import json
import shutil

import pytest

from drawing import SAMPLE
from leafscope.client import Client, SetupError
from leafscope.models.bundle import SHIPPED, Bundle


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED["segmenter"], tmp_path / "bundle")


def test_the_shipped_files_are_whole_and_within_their_budget():
    bundles = [Bundle.open(folder) for folder in SHIPPED.values()]
    files = {bundle.file(name) for bundle in bundles for name in bundle.manifest.checksums}
    assert sum(file.stat().st_size for file in files) <= 80_000_000


def test_a_changed_model_file_is_refused(copy):
    with (copy / "main.tflite").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(SetupError, match=r"main\.tflite is missing or has changed"):
        Client(segmenter=copy).measure(SAMPLE)


def test_a_later_format_is_refused(copy):
    manifest = copy / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format_version": 99}))
    with pytest.raises(SetupError, match="format_version"):
        Bundle.open(copy)


def test_a_bundle_for_another_task_is_refused(copy):
    with pytest.raises(SetupError, match="is a bundle for segmentation"):
        Client(classifier=copy).classify(SAMPLE)


def test_a_missing_folder_never_falls_back_to_the_shipped_model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SetupError, match="classifier is not a bundle"):
        Client(classifier="./classifier").classify(SAMPLE)
    with pytest.raises(SetupError, match="classifier is not a bundle"):
        Bundle.named("./classifier")
    assert Bundle.named("classifier").folder == SHIPPED["classifier"]
