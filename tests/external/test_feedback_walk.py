"""The commands of docs/feedback.md, on real photos of a crop that the classifier lacks."""

import csv
import random
import shutil
import subprocess
from pathlib import Path

from drawing import ROOT
from leafscope.client import Client
from leafscope_training.dataset.discovery import discover
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.teaching import encoding
from manual import commands
from processes import run, server

PAGE = ROOT / "docs" / "feedback.md"


def test_feedback_is_taught_compared_and_served(data, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    collect, teach, compare, roll_out = commands("leafscope", [PAGE])
    (curl,) = commands("curl", [PAGE])
    corrections = discover(data / "new-crop" / "train")
    shutil.copy(next(x.path for x in corrections if x.label == "chilli/leaf_curl"), "chilli.jpg")
    known = [x for x in read_manifest(data) if x.split == "test" and x.setting == "lab"]
    for photos in (discover(data / "new-crop" / "test"), known):
        for photo in random.Random(0).sample(photos, 20):
            (folder := Path("checked", photo.label)).mkdir(parents=True, exist_ok=True)
            shutil.copy(photo.path, folder)

    with server(*collect[2:]) as process, Client(process.address) as client:
        words = [word.replace("http://localhost:50080", process.url) for word in curl]
        subprocess.run([*words, "--fail", "--silent"], check=True)
        assert len(list(Path("feedback", "chilli___leaf_curl").iterdir())) == 1
        for photo in corrections:
            client.send_feedback(photo.path, photo.label)
    monkeypatch.setattr(encoding, "_MOST_FOR_A_PHOTO", 2)  # Each random view is an encoder run.
    run(*teach[1:])
    print(run(*compare[1:]))

    with Path("changes.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    gained = [row for row in rows if row["change"] == "now right"]
    # How much teaching gains is measured by `benchmarks.new_labels`, on more photos.
    assert len(gained) > sum(row["change"] == "now wrong" for row in rows)
    with server(*roll_out[2:]) as process, Client(process.address) as client:
        for row in gained[:3]:
            result = client.diagnose(row["image_id"])
            assert (result.model, result.doubt) == ("with-chilli/1", 0)
            assert result.predictions[0].label == row["right_label"]
