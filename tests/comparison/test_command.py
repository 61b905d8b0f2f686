import csv

import numpy as np
import pytest

from drawing import SAMPLE, leaf, saved
from processes import run
from sure_classifier import LABEL, sure_classifier


def test_it_says_which_bundle_is_right_where_a_folder_names_the_label(
    sure_bundle, sure_client, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    new = sure_classifier(tmp_path / "new", "tomato/late_blight")
    for folder in ("Potato___Late_blight", "tomato/late blight", "monday"):
        saved(tmp_path / "=photos" / folder / "a.png", leaf(3, 0)[0])
    saved(tmp_path / "=photos" / "black.png", np.zeros((300, 300, 3), np.uint8))
    (tmp_path / "=photos" / "broken.jpg").write_text("text")

    printed = run("compare", sure_bundle, new, "=photos", "--csv", "changes.csv", status=1)
    assert "left out: =photos/broken.jpg" in printed
    assert "Answers that changed: 3" in printed
    with (tmp_path / "changes.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert [(row["image_id"], row["old_label"], row["change"]) for row in rows] == [
        ("'=photos/Potato___Late_blight/a.png", LABEL, "now wrong"),
        ("'=photos/black.png", "", ""),
        ("'=photos/monday/a.png", LABEL, "another answer"),
        ("'=photos/tomato/late blight/a.png", LABEL, "now right"),
    ]
    served = sure_client.diagnose("=photos/monday/a.png").severity.percent
    assert float(rows[2]["old_percent"]) == pytest.approx(served)


def test_a_bundle_does_not_differ_from_itself():
    printed = run("compare", "segmenter", "segmenter", SAMPLE)
    assert (
        "Answers that changed: 0\nSeverities that came, went or moved by over 2 points: 0"
        in printed
    )


def test_what_cannot_be_compared_is_refused_and_writes_nothing(tmp_path):
    assert "two classifiers" in run("compare", "classifier", "segmenter", SAMPLE, status=2)
    options = tmp_path, "--csv", tmp_path / "changes.csv"
    assert "no photo" in run("compare", "finder", "finder", *options, status=2)
    assert not list(tmp_path.iterdir())


def test_a_users_own_table_is_never_replaced(tmp_path):
    (plots := tmp_path / "plots.csv").write_text("photo,plot,date")
    assert "another name" in run("compare", "finder", "finder", SAMPLE, "--csv", plots, status=2)
    assert plots.read_text() == "photo,plot,date"
