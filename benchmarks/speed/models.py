"""Provides what is timed but not shipped: version 0.2.0 and its deep pass, and a 14-DCNN."""

import io
import subprocess
import sys
import tarfile
from collections import defaultdict
from pathlib import Path

from benchmarks.servers import COMMAND
from benchmarks.speed.environments import ROOT, UV, WORK
from leafscope.storage.outputs import atomic_write
from leafscope_training.dataset.manifest import read_manifest, write_manifest

_VERSION_0_2_0 = "3647244"
_ONLY_IN_0_2_0 = "pi-heif==1.4.0"  # For its other libraries, it gets today's versions.
_DCNN_PHOTOS_A_LABEL = {"train": 4, "val": 1}


def earlier_version() -> Path:
    """Take version 0.2.0's package from the git history, and return the folder to import from."""
    if not (folder := WORK / "leafscope-0.2.0").exists():
        archive = subprocess.check_output(
            ["git", "archive", f"{_VERSION_0_2_0}:services"], cwd=ROOT
        )
        with atomic_write(folder) as draft, tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(draft)
            install = [UV, "pip", "install", "-q", "-p", sys.executable, "--no-deps"]
            subprocess.run([*install, "--target", draft, _ONLY_IN_0_2_0], check=True)
    return folder


def earlier_classifier() -> Path:
    """The folder of version 0.2.0's classifier, whose deep pass is the tuned peer's model."""
    return earlier_version() / "leafscope" / "models" / "bundled" / "classifier"


def dcnn(data: Path) -> Path:
    """Give a 14-DCNN with all the labels. It is barely trained, which does not change its speed."""
    run = WORK / "14-dcnn"
    if not (run / "bundle").exists():
        groups = defaultdict(list)
        for photo in read_manifest(data):
            if not photo.is_other_crop:
                groups[photo.split, photo.label].append(photo)
        few = [
            photo
            for (split, _), photos in groups.items()
            for photo in photos[: _DCNN_PHOTOS_A_LABEL.get(split, 0)]
        ]
        write_manifest(few, manifest := WORK / "14-dcnn.csv")
        recipe = ROOT / "recipes" / "comparison" / "dcnn-5.yaml"
        command = [COMMAND, "train", recipe, "--data", manifest, "--epochs", "1", "--out", run]
        subprocess.run(command, check=True, stdout=sys.stderr)
    return run / "bundle"
