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
    accuracy, abstention = classifier["accuracy"], classifier["abstention"]
    assert accuracy["plantvillage"]["top1"] >= 0.975
    assert accuracy["lab"]["settled_by_first_pass"] >= 0.70
    assert accuracy["plantdoc"]["top1"] >= 0.72
    assert accuracy["plantdoc"]["top1_with_crop"] >= 0.80
    assert accuracy["plantdoc"]["right_when_answered"] >= 0.88
    assert accuracy["all leaves"]["calibration_error"] <= 0.03
    assert abstention["non-leaves"]["answered"] == 0
    assert abstention["other crops"]["answered"] <= 0.15


def test_severity_is_no_worse_than_the_model_card_says(segmenter):
    published = {"coffee": 0.897, "potato": 0.881, "bean": 0.858, "rice": 0.974, "wheat": 0.836}
    for name, concordance in published.items():
        assert segmenter["network"][name]["ccc"] >= concordance - 0.01, name
    assert segmenter["network"]["healthy lab"]["under_1_percent"] >= 0.95
    assert segmenter["network"]["non-leaves"]["measured"] == 0
    assert max(each["mean_change"] for each in segmenter["steadiness"].values()) <= 1.5


@pytest.mark.xfail(reason="it is 0.897", strict=True)
def test_coffee_reaches_its_target(segmenter):
    assert segmenter["network"]["coffee"]["ccc"] >= 0.97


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
