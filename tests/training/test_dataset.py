from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import leaf, saved
from leafscope.errors import InvalidInputError, SetupError
from leafscope.imaging import resize
from leafscope_training.dataset.discovery import discover
from leafscope_training.dataset.label_names import label_from
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.dataset.scanning import scan
from leafscope_training.dataset.splits import group_by_leaf, split
from leafscope_training.dataset.stages import StageLabeller


@pytest.mark.parametrize(
    ("folders", "crop", "label"),
    [
        ("tomato/late_blight", "", "tomato/late_blight"),
        ("color/Tomato___Late_blight", "", "tomato/late_blight"),
        ("Corn_(maize)___Common_rust_", "", "corn/common_rust"),
        ("Pepper,_bell___healthy", "", "pepper/healthy"),
        ("Potato Early blight", "", "potato/early_blight"),
        ("Healthy Leaf", "Okra", "okra/healthy"),
        ("Unhealthy", "Okra", "okra/unhealthy"),
        ("Late blight/day1", "Tomato", "tomato/late_blight"),
        ("okra/rust/day1", "", "okra/rust"),
        ("other/bean", "okra", "other/bean"),
        ("cafe\u0301/roya", "", "café/roya"),
        ("\uff34omato/rust", "", "tomato/rust"),
        ("rust", "", "plant/rust"),
        ("tomato/plant", "", "tomato/plant"),
        ("Background_without_leaves", "okra", "no_leaf"),
        ("Not a leaf", "coffee", "no_leaf"),
        ("okra/non-leaves", "", "no_leaf"),
    ],
)
def test_labels_from_folder_names(folders, crop, label):
    assert label_from(folders.split("/"), crop) == label


def test_copies_share_a_split_and_unreadable_files_are_reported(tmp_path, capsys):
    for number in range(20):
        pixels = leaf(number % 9, number)[0]
        saved(tmp_path / "rust" / f"{number}-a.png", pixels)
        copy = resize(np.rot90(pixels, number)[::-1].copy(), 200, 200)
        saved(tmp_path / "rust" / f"{number}-b.jpg", copy, "JPEG", quality=92)
    (tmp_path / "rust" / "broken.jpg").write_text("oops")
    assert scan(discover(tmp_path), tmp_path / "manifest.csv", seed=0) == 1
    assert "broken.jpg is not an image" in capsys.readouterr().out
    photos = read_manifest(tmp_path)
    assert (
        len({(photo.path.name.split("-")[0], photo.group, photo.split) for photo in photos}) == 20
    )
    assert len({photo.group for photo in photos}) == 20
    assert {photo.split for photo in photos} == {"train", "val", "test"}


def test_a_folder_of_leaves_says_nothing_of_their_health(tmp_path):
    saved(tmp_path / "tomato" / "Leaves" / "late_blight" / "a.png", leaf()[0])
    assert [photo.label for photo in discover(tmp_path)] == ["tomato/late_blight"]


def test_photos_keep_their_splits_when_more_are_added(tmp_path):
    def splits_after_adding(numbers):
        for number in numbers:
            saved(tmp_path / "rust" / f"{number}.png", leaf(number % 9, number)[0])
        scan(discover(tmp_path), tmp_path / "manifest.csv", seed=0)
        return {photo.path: photo.split for photo in read_manifest(tmp_path)}

    assert splits_after_adding(range(12)).items() < splits_after_adding(range(12, 15)).items()


@pytest.mark.parametrize(
    ("old", "cause"),
    [
        ("path,label,split\nrust/a.png,plant/rust,trian\n", "line 2: split is 'trian'"),
        ("path,label,split,format_version\nrust/a.png,plant/rust,train,9\n", "newer Leafscope"),
        ("", "needs a header row"),
        ("path,label,split\nrust/old.png,plant/rust,train\n", "names none of these"),
    ],
)
def test_a_manifest_whose_splits_cannot_be_kept_is_not_replaced(tmp_path, old, cause):
    saved(tmp_path / "rust" / "a.png", leaf()[0])
    (manifest := tmp_path / "manifest.csv").write_text(old)
    with pytest.raises(SetupError, match=f"splits cannot be kept.*{cause}"):
        scan(discover(tmp_path), manifest, seed=0)
    assert manifest.read_text() == old


def test_training_photos_stay_in_train_when_they_move_and_when_test_is_empty(tmp_path):
    for number in range(8):
        saved(tmp_path / "blight" / f"{number}.png", leaf(number, number)[0])
    rows = "".join(f"rust/{number}.jpg,plant/rust,train\n" for number in range(8))
    (manifest := tmp_path / "manifest.csv").write_text(f"path,label,split\n{rows}")
    scan(discover(tmp_path), manifest, seed=0)
    assert {(p.label, p.split) for p in read_manifest(manifest)} == {("plant/blight", "train")}


def test_missing_values_are_empty_and_a_leaf_spelled_two_ways_is_one_group(tmp_path):
    rows = "a.jpg,NA,NA,NA,NA\nb.jpg,rust,NA,,É1\nc.jpg,okra\\rust,,,e\u03011\n"
    (table := tmp_path / "t.csv").write_text(f"path,label,crop,split,leaf\n{rows}", "utf-8")
    found = [(photo.label, photo.group) for photo in discover(table)]
    assert found == [("", ""), ("plant/rust", "é1"), ("okra/rust", "é1")]


def test_folders_of_mixed_depth_are_refused(tmp_path):
    for name in ("Blight/day1/a.png", "Healthy/b.png"):
        saved(tmp_path / name, leaf()[0])
    with pytest.raises(InvalidInputError, match="is 'blight' a crop or a class"):
        discover(tmp_path)


def test_a_spreadsheets_csv_is_a_source(tmp_path):
    (table := tmp_path / "t.csv").write_text("File;Crop;Disease;Split\nx\\a.jpg;Maize;Rust;Valid\n")
    assert discover(table) == [LabelledPhoto(tmp_path / "x" / "a.jpg", "corn/rust", "val")]


@given(
    st.lists(
        st.tuples(st.sampled_from("ab"), st.integers(0, 9), st.sampled_from(["", "train", "test"]))
    )
)
def test_no_leaf_is_in_two_splits_and_no_photo_is_lost(rows):
    photos = [
        LabelledPhoto(Path(str(n)), label, s, group=str(g)) for n, (label, g, s) in enumerate(rows)
    ]
    splits = {photo.path: photo.split for photo in split(group_by_leaf(photos, []), seed=0)}
    assert len(splits) == len(photos)
    assert len({(p.group, splits[p.path]) for p in photos}) == len({p.group for p in photos})


@pytest.mark.parametrize(
    ("given_label", "dark_rows", "label"),
    [
        ("corn/rust", 44, "corn/early"),
        ("corn/rust", 45, "corn/middle"),
        ("corn/rust", 50, "corn/late"),
        ("corn/healthy", 90, "corn/healthy"),
        ("no_leaf", 90, "no_leaf"),
        ("other/bean", 90, "other/bean"),
    ],
)
def test_stages_are_labelled_by_the_papers_rules(given_label, dark_rows, label):
    pixels = np.full((100, 100, 3), 200, np.uint8)
    pixels[:dark_rows] = 50
    assert (
        StageLabeller("paper-threshold", None)(LabelledPhoto(Path(), given_label), pixels) == label
    )
