"""Runs the manual's examples, and writes their real output and pictures into it.

An example is a block of commands or Python, followed by `MARK` and a block that holds its output.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from PIL import Image

from benchmarks.servers import Server, server
from docs.figures.drawn_leaves import write_rated
from docs.figures.places import IMAGES, ROOT

MARK = "<!-- `make figures` writes this output. -->"
EXAMPLE = re.compile(
    rf"(?P<head>```(?P<language>sh|python)\n(?P<code>[^`]*)```\n\n{re.escape(MARK)}\n"
    r"```(?P<format>text|json)\n).*?```",
    re.DOTALL,
)
MEASURE_TRIAL = """
python examples/mock_trial.py
leafscope severity scans --leaves-csv leaves.csv --overlay overlays
"""
WIDEST_LINE, WIDEST_PICTURE = 100, 600
TAUGHT_FIRST_ROW = 406
PICTURES = {
    "overlays/sheet.jpg.overlay.jpg": "sheet-overlay.jpg",
    "diagnosed/leaf.jpg.overlay.jpg": "leaf-overlay.jpg",
}


def compact(value: object, indent: str = "") -> str:
    """Format JSON with a line for each field, but keep what is short on one line."""
    inner = indent + "  "
    if len(inner + (line := json.dumps(value))) < WIDEST_LINE or not isinstance(value, dict | list):
        return line
    if isinstance(value, list):
        return "[" + ", ".join(compact(each, indent) for each in value) + "]"
    fields = ",\n".join(f'{inner}"{key}": {compact(each, inner)}' for key, each in value.items())
    return f"{{\n{fields}\n{indent}}}"


def with_output(example: re.Match[str], desk: Path, running: Server) -> str:
    """Run one example in the folder `desk`, and return its text with the new output."""
    code = example["code"].replace("localhost:50051", running.address)
    code = code.replace("http://localhost:50080", running.url)
    command = ["sh", "-ec"] if example["language"] == "sh" else [sys.executable, "-c"]
    output = subprocess.check_output(
        [*command, code], cwd=desk, stderr=subprocess.STDOUT, text=True
    )
    if example["format"] == "json":
        output = compact(json.loads(output.splitlines()[0]))  # The rest is standard error.
    lines = [line.rstrip() for line in output.strip().splitlines()]
    return example["head"] + "\n".join([*lines, "```"])


def keep_pictures(desk: Path) -> None:
    """Copy the pictures that the examples made into the manual."""
    for made, name in PICTURES.items():
        with Image.open(desk / made) as picture:
            picture.thumbnail((WIDEST_PICTURE, WIDEST_PICTURE))
            picture.save(IMAGES / name, quality=80)
    with Image.open(desk / "leaf-spot" / "before-and-after.jpg") as picture:
        first_row = picture.crop((0, 0, picture.width, TAUGHT_FIRST_ROW))
        first_row.save(IMAGES / "taught-lesions.jpg", quality=80)
    shutil.copy(desk / "survey" / "progress.svg", IMAGES / "trial-progress.svg")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, server() as running:
        shutil.copytree(ROOT / "examples", (desk := Path(scratch)) / "examples")
        write_rated(desk / "rated")
        subprocess.run(["sh", "-ec", MEASURE_TRIAL], cwd=desk, check=True, capture_output=True)
        for page in sorted(ROOT.glob("docs/*.md")):
            run = partial(with_output, desk=desk, running=running)
            page.write_text(EXAMPLE.sub(run, page.read_text()))
        keep_pictures(desk)


if __name__ == "__main__":
    main()
