"""Provides the two models that are not shipped: the tuned peer's, and the 14-DCNN."""

import subprocess
from pathlib import Path

from benchmarks.servers import COMMAND
from benchmarks.speed.environments import ROOT, WORK
from leafscope.storage.outputs import atomic_write

_CLASSIFIER_OF_0_2_0 = "3647244:services/leafscope/models/bundled/classifier"


def earlier_deep_pass() -> Path:
    """Take the deep pass of version 0.2.0, with its manifest, from the git history."""
    if not (folder := WORK / "deep-pass-0.2.0").exists():
        with atomic_write(folder) as draft:
            draft.mkdir()
            for name in ("deep.tflite", "manifest.json"):
                show = ["git", "show", f"{_CLASSIFIER_OF_0_2_0}/{name}"]
                (draft / name).write_bytes(subprocess.check_output(show, cwd=ROOT))
    return folder


def dcnn(data: Path) -> Path:
    """Give the 14-DCNN that `make comparison` trains, and train it first if need be."""
    if not (folder := ROOT / "runs" / "dcnn-5" / "bundle").exists():
        recipe = ROOT / "recipes" / "comparison" / "dcnn-5.yaml"
        subprocess.run(
            [COMMAND, "train", recipe, "--data", data, "--out", folder.parent], check=True
        )
    return folder
