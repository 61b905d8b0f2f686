"""From a user's folders to a served model."""

import json

import keras
import numpy as np
import pytest
import tensorflow as tf

from drawing import ROOT, leaf, saved
from drawn_data import RECIPE, drawn_dataset
from leafscope.client import Client, Outcome
from leafscope.models.bundle import Bundle
from leafscope.models.litert import LiteRTRuntime
from processes import invoke, results, run, server

CLASSES = {"Okra___healthy": {}, "Okra___Black spot": {"spots": 7, "spot": (10, 10, 10)}}


@pytest.fixture(scope="module")
def work(tmp_path_factory):
    work = tmp_path_factory.mktemp("own")
    for number in range(80):
        name = list(CLASSES)[number % 2]
        saved(work / "photos" / name / f"{number}.png", leaf(seed=number, **CLASSES[name])[0])
    (work / "recipe.yaml").write_text(RECIPE)
    run("dataset", work / "photos")
    run("train", work / "recipe.yaml", "--data", work / "photos", "--out", work)
    return work


def test_the_trained_bundle_serves_its_own_labels(work):
    photo = saved(work / "new.png", leaf(seed=99, **CLASSES["Okra___Black spot"])[0])
    with server("--classifier", work / "bundle") as process, Client(process.address) as client:
        diagnosis = client.diagnose(photo, crop="Okra")
    assert (diagnosis.model, diagnosis.predictions[0].label) == ("okra/1", "okra/black_spot")
    assert diagnosis.outcome == Outcome.OUTCOME_DISEASED


def test_evaluate_reports_what_diagnose_gives(work):
    run("evaluate", work / "bundle", work / "photos", "--out", work / "report")
    figures = json.loads((work / "report" / "report.json").read_text())["accuracy"]["all leaves"]
    rows = [row.split(",") for row in (work / "photos" / "manifest.csv").read_text().splitlines()]
    photos = [work / "photos" / row[0] for row in rows if row[2] == "test"]
    diagnoses = results("diagnose", *photos, "--classifier", work / "bundle", through=invoke)
    assert (figures["photos"], figures["top1"]) == (len(photos), 1)
    assert figures["answered"] == round(np.mean([not each["reason"] for each in diagnoses]), 4)
    page = (work / "report" / "report.html").read_text()
    assert page.count("<img") == page.count('src="data:') > 4


def test_evaluate_scores_labels_that_the_model_lacks(work, tmp_path):
    untaught = {"okra/rust": {"spots": 5}, "kale/healthy": {}}
    run(
        "evaluate",
        work / "bundle",
        drawn_dataset(tmp_path, untaught, train=0, val=0, test=8),
        "--out",
        tmp_path,
    )
    abstention = json.loads((tmp_path / "report.json").read_text())["abstention"]
    assert abstention["untaught diseases"] == abstention["okra/rust"]
    # The kale is drawn just as healthy okra is, so the model is fooled, and the report says so.
    assert abstention["other crops"]["photos"] == 8
    assert abstention["other crops"]["called_healthy"] == abstention["other crops"]["answered"] > 0


def test_every_exported_format_gives_the_same_logits(work):
    run("export", work / "bundle", "--out", out := work / "full")
    images = np.stack([leaf(3, seed, side=48)[0] for seed in range(2)]).astype(np.float32)
    expected = pytest.approx(
        LiteRTRuntime(Bundle.open(out)).run("main", images)["logits"], abs=1e-3, rel=1e-3
    )
    signature = tf.saved_model.load(str(out / "saved_model")).signatures["main"]
    assert signature(images=images)["logits"].numpy() == expected
    for name in ("main.keras", "main.h5"):
        assert keras.saving.load_model(out / name)(images).numpy() == expected


def test_export_never_replaces_a_users_files(work):
    assert "no bundle's" in run("export", work / "bundle", "--out", work / "photos", status=2)
    assert (work / "photos" / "manifest.csv").exists()
    assert "the model okra" in run("export", "segmenter", "--out", work / "bundle", status=2)


def test_the_papers_recipe_trains_and_serves(work):
    recipe, out = ROOT / "recipes" / "dcnn.yaml", work / "paper"
    printed = run("train", recipe, "--data", work / "photos", "--out", out, "--epochs", 1)
    assert "will answer nothing" in printed
    diagnosis = Client(classifier=out / "bundle").diagnose(next(work.glob("photos/*/*.png")))
    assert (diagnosis.model, diagnosis.outcome) == ("dcnn/1", Outcome.OUTCOME_UNCERTAIN)


def test_a_segmenter_is_evaluated_on_a_users_masks(tmp_path):
    rows = ["path,mask,set,split,percent"]
    for number, split in enumerate(["test"] * 4):
        pixels, mask = leaf(3 * number, number)
        saved(tmp_path / "severity" / f"{number}.png", pixels)
        saved(tmp_path / "severity" / f"m{number}.png", mask)
        rows += [f"{number}.png,m{number}.png,okra,{split},{100 * np.mean(mask[mask > 0] == 2)}"]
    (tmp_path / "severity" / "manifest.csv").write_text("\n".join(rows))
    run("evaluate", "segmenter", tmp_path, "--out", tmp_path)
    assert json.loads((tmp_path / "report.json").read_text())["network"]["okra"]["ccc"] > 0.9
