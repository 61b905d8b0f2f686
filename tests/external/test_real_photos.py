"""The shipped files on the public test split."""

import pytest

from leafscope.imaging import read
from leafscope.imaging.files import PhotoFinder
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope_training.evaluation.report import evaluate
from processes import results, split_servers


@pytest.fixture(scope="module")
def classifier(data, tmp_path_factory):
    return evaluate(Bundle.open(SHIPPED["classifier"]), data, "test", tmp_path_factory.mktemp("c"))


@pytest.fixture(scope="module")
def segmenter(data, tmp_path_factory):
    return evaluate(Bundle.open(SHIPPED["segmenter"]), data, "test", tmp_path_factory.mktemp("s"))


def test_the_classifier_keeps_its_accuracy(classifier):
    assert classifier["accuracy"]["plantvillage"]["top1"] >= 0.93
    assert classifier["abstention"]["non-leaves"]["answered"] == 0


def test_severity_keeps_its_agreement(segmenter):
    assert segmenter["network"]["coffee"]["ccc"] >= 0.90
    assert segmenter["network"]["potato"]["ccc"] >= 0.80


def test_in_process_all_in_one_and_split_agree(data, address):
    photos = [*PhotoFinder().find(str(data / "photos" / "test"))][::12]
    expected = results("diagnose", *photos)
    assert results("diagnose", *photos, "--server", address) == expected
    with split_servers() as processes:
        assert results("diagnose", *photos, "--server", processes["gateway"].address) == expected


def test_every_public_format_file_is_read_and_none_is_diagnosed(data):
    found = results("diagnose", data / "formats")
    assert len(found) == sum(path.is_file() for path in (data / "formats").rglob("*"))
    assert {each["outcome"] for each in found} <= {"OUTCOME_NO_LEAF", "OUTCOME_UNCERTAIN"}


def test_the_eight_orientations_are_one_picture(data):
    pictures = [read(data / "formats" / "exif" / f"Landscape_{n}.jpg") for n in range(1, 9)]
    assert max(abs(each.astype(int) - pictures[0]).mean() for each in pictures) < 3
