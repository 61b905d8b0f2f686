import subprocess
import sys
from pathlib import Path

from drawing import ROOT, SAMPLE
from processes import leafscope, results


def test_the_wheel_diagnoses_outside_the_checkout_without_tensorflow(tmp_path):
    python = tmp_path / "venv" / "bin" / "python"
    pip = [sys.executable, "-m", "pip", "--quiet"]
    subprocess.run([*pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv"], check=True)
    (wheel,) = tmp_path.glob("*.whl")
    install = ["install", "--no-compile", "-c", ROOT / "constraints.txt", wheel]
    subprocess.run([*pip, "--python", python, *install], check=True)

    there = {"command": Path(python).with_name("leafscope"), "cwd": tmp_path}
    assert results("diagnose", SAMPLE, **there) == results("diagnose", SAMPLE)
    assert not list(tmp_path.glob("venv/lib/*/site-packages/tensorflow*"))
    assert (
        "train extra" in leafscope("export", "classifier", "--out", "x", status=2, **there).stderr
    )
