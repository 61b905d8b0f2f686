import subprocess
from collections import Counter

from drawn_data import drawn_dataset
from leafscope.augmentation.provenance import provenance_of
from leafscope.imaging import read
from leafscope_training.dataset.manifest import read_manifest
from processes import COMMAND, eventually, kill_family, leafscope

CLASSES = {"tea/red_leaf_spot": {}, "okra/spot": {"spots": 5}, "okra/blight": {"spots": 9}}


def files_in(folder):
    return {
        path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def test_a_killed_run_resumes_to_what_a_server_makes_in_one_go(tmp_path, address):
    data = drawn_dataset(tmp_path / "data", CLASSES, train=[5, 3, 410], val=2, test=2)
    (bad := next(data.glob("train/tea/*/*"))).write_text("no photo")
    for photo in (*data.glob("val/*/*/*"), *data.glob("test/*/*/*")):
        photo.unlink()  # So none can be a source.
    arguments = (
        "dataset",
        "balance",
        data,
        "--per-class",
        "400",
        "--mix",
        "basic=1,dcgan=1",
        "--out",
    )
    broken, unbroken = tmp_path / "broken", tmp_path / "unbroken"

    process = subprocess.Popen([COMMAND, *arguments, broken])
    try:
        eventually(
            lambda: any(broken.glob("synthetic/*/*/*.jpg")) or process.poll() is not None, 120
        )
    finally:
        kill_family(process)
    assert not (broken / "manifest.csv").exists()
    assert all(read(path).size for path in broken.glob("synthetic/*/*/*.jpg"))
    said = leafscope(*arguments, broken, status=1).stderr
    leafscope(*arguments, unbroken, "--server", address, status=1)

    assert files_in(broken) == files_in(unbroken)
    assert (f"left out: {bad}" in said, "basic takes dcgan's share" in said) == (True, True)
    photos = [photo for photo in read_manifest(broken) if photo.split == "train"]
    assert Counter((photo.label, photo.synthetic) for photo in photos) == {
        ("tea/red_leaf_spot", ""): 4,
        ("tea/red_leaf_spot", "basic"): 198,
        ("tea/red_leaf_spot", "dcgan"): 198,
        ("okra/spot", ""): 3,
        ("okra/spot", "basic"): 397,
        ("okra/blight", ""): 410,
    }
    assert all(provenance_of(p.path).method == p.synthetic for p in photos if p.synthetic)
