"""`leafscope teach labels`, from the shipped classifier, with drawn leaves."""

import json
import shutil
import subprocess
import sys

import numpy as np
import pytest

from drawing import ROOT, SAMPLE, encoded, leaf, saved
from leafscope.classification.last_layer import LastLayer
from leafscope.client import Client
from leafscope.errors import InvalidInputError, SetupError
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope_training.teaching.labels import teach_labels
from leafscope_training.teaching.photos import photos_to_teach

SPOTS = {"Healthy": 0, "Leaf spot": 6}
WITHOUT_TENSORFLOW = """
import sys
sys.modules.update(tensorflow=None, keras=None)
from leafscope_training.teaching import encoding
encoding._MOST_FOR_A_PHOTO = 2  # One cut-out and one frame are enough for these drawings.
from leafscope.cli.main import app
app()
"""


def kale(spots, seed):
    return leaf(spots, seed)[0]


def drawn(folder, count, spots=SPOTS):
    for name, number in spots.items():
        for seed in range(count):
            saved(folder / name / f"{seed}.png", kale(number, 100 * number + seed))
    return folder


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("teach")
    photos = drawn(work / "photos", 11)
    (photos / "Leaf spot" / "broken.jpg").write_bytes(b"not a photo")
    (photos / "Healthy" / "0.png").rename(photos / "Leaf spot" / "misfiled.png")
    options = ["--crop", "kale", "--out", work / "mine"]
    command = [sys.executable, "-c", WITHOUT_TENSORFLOW, "teach", "labels", photos, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    (work / "printed.txt").write_text(done.stdout + done.stderr)
    return work


def test_the_taught_bundle_names_new_labels_and_keeps_the_old(work, client):
    taught = Client(classifier=work / "mine")
    new, old = taught.classify(kale(6, 99)), taught.classify(SAMPLE)
    assert (new.predictions[0].label, new.model) == ("kale/leaf_spot", "mine/1")
    assert old.predictions[0].label == client.classify(SAMPLE).predictions[0].label
    assert taught.classify(encoded(np.zeros((300, 300, 3), np.uint8))).doubt


def test_other_labels_logits_do_not_change_and_the_quick_pass_settles_nothing(work):
    folders = (SHIPPED["classifier"], work / "mine")
    old, new = (LastLayer.load(each / "deep.last_layer.npz") for each in folders)
    assert np.array_equal(new.kernel[:, :-2], old.kernel)
    quick = Bundle.open(work / "mine").manifest.passes[0]
    assert min(each.settle_from for each in quick.calibrations.values()) > 1


def test_it_names_unreadable_and_mislabelled_photos_and_writes_a_report(work):
    before, _, suspects = (work / "printed.txt").read_text().partition("look mislabelled")
    assert "broken.jpg" in before + suspects
    assert "misfiled.png" in suspects
    report = json.loads((work / "mine-report" / "report.json").read_text())
    assert report["accuracy"]["all leaves"]["photos"] == 22


def test_copies_of_a_leaf_count_once(tmp_path):
    for path in list(drawn(tmp_path, 4).rglob("*.png")):
        for number in range(3):
            shutil.copy(path, path.with_stem(f"{path.stem}-{number}"))
    with pytest.raises(InvalidInputError, match=r"too few different leaves \(4 of kale/healthy"):
        photos_to_teach(tmp_path, "kale")


def test_a_single_label_is_refused(tmp_path):
    with pytest.raises(InvalidInputError, match="only one label, kale/a"):
        photos_to_teach(drawn(tmp_path, 3, {"a": 2}), "kale")


def test_a_corrected_table_of_results_overrides_what_the_model_said(work, tmp_path):
    paths = sorted((work / "photos").rglob("*.png"))
    rows = [f"{p},okra/healthy,okra,healthy,kale/{p.parent.name}" for p in paths[1:]]
    table = tmp_path / "results.csv"
    table.write_text(
        "\n".join(["image_id,label,crop,condition,correct_label", f"{paths[0]},,,,", *rows])
    )
    photos, faults = photos_to_teach(table, "")
    assert {photo.label for photo in photos} == {"kale/healthy", "kale/leaf_spot"}
    assert faults == [f"{paths[0]} has no label"]


def test_a_bundle_with_no_sample_is_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(SetupError, match="cannot be taught"):
        teach_labels([], tmp_path / "mine", ROOT / "tests" / "stored" / "version_1" / "bundle")
    assert not any(tmp_path.iterdir())
