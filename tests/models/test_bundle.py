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
    files = [bundle.file(name) for bundle in bundles for name in bundle.manifest.checksums]
    assert sum(file.stat().st_size for file in files) <= 60_000_000


def test_a_changed_model_file_is_refused(copy):
    with (copy / "main.tflite").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(SetupError, match=r"main\.tflite is missing or has changed"):
        Client(segmenter=copy).measure(SAMPLE)


def test_a_later_format_is_refused(copy):
    manifest = copy / "manifest.json"
    manifest.write_text(manifest.read_text().replace('"format_version": 1', '"format_version": 2'))
    with pytest.raises(SetupError, match="format_version"):
        Bundle.open(copy)


def test_a_bundle_for_another_task_is_refused(copy):
    with pytest.raises(SetupError, match="is a bundle for segmentation"):
        Client(classifier=copy).classify(SAMPLE)
