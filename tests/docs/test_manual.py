"""The manual's commands, files and links, taken from its pages."""

import re
import runpy
import shutil
import subprocess
import sys

import pytest
from typer.main import get_command

from drawing import ROOT, SAMPLE, leaf, saved
from leafscope.cli.main import app
from leafscope.severity.rules import RuleFile
from leafscope_tuning.space import Space
from manual import PAGES, blocks, commands
from processes import run

# These train, serve, download, or need a cluster or a taught model, so here they are only parsed.
SLOW = re.compile(
    r"leafscope (train|teach|compare|evaluate|export|tune|serve|cluster|dataset bal)|style|runs/"
)


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """A reader's folder, with the files that the manual speaks of."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "examples" / "photos", "examples/photos")
    (plots,) = blocks("csv", [ROOT / "docs" / "trials.md"])
    scans = [f"scans/{row.partition(',')[0]}" for row in plots.splitlines()[1:]]
    for name in ("leaf.jpg", "field/a.jpg", "leaves/IMG_0012.jpg", *scans):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(SAMPLE, name)
    for folder in ("photos", "my-photos/okra/spot", "maize/corn/rust"):
        for seed in range(3):
            saved(tmp_path / folder / f"{seed}.png", leaf(3, seed)[0])
    (tmp_path / "plots.csv").write_text(plots)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if commands("leafscope", [page])], ids=lambda page: page.name
)
def test_a_pages_commands_work_in_their_order(page, desk):
    for words in commands("leafscope", [page]):
        command, arguments = get_command(app), words[1:]
        if not SLOW.search(" ".join(words)):
            run(*arguments)
            continue
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        ours = arguments[: arguments.index("--")] if "--" in arguments else arguments
        known = {name for each in command.params for name in each.opts}
        assert {word for word in ours if word.startswith("--")} <= known, words
        assert all((ROOT / word).exists() for word in ours if word.startswith("recipes/")), words
        if command.name == "submit":
            run("cluster", "submit", "--dry-run", *arguments)


def test_curl_and_python_get_a_diagnosis(desk, address, url, client):
    shutil.copy(SAMPLE, "examples/photos/leaf.jpg")
    label = client.diagnose(SAMPLE).predictions[0].label
    # An external test walks through the page on feedback.
    for words in commands("curl", [page for page in PAGES if page.name != "feedback.md"]):
        words = [word.replace("http://localhost:50080", url) for word in words]
        assert label in subprocess.check_output([*words, "--fail", "--silent"], text=True)
    for code in blocks("python"):
        code = code.replace("localhost:50051", address)
        printed = subprocess.check_output([sys.executable, "-c", code], text=True)
        crop = re.search(r'crop="(\w+)"', code)
        result = client.diagnose(SAMPLE, crop=crop[1] if crop else "")
        assert (result.reason.partition(".")[0] or result.predictions[0].label) in printed


def test_the_sample_files_load(tmp_path):
    for kind, mark in ((RuleFile, "grades:"), (Space, "dimensions:")):
        (tmp_path / "sample.yaml").write_text(*(each for each in blocks("yaml") if mark in each))
        assert kind.load(tmp_path / "sample.yaml").format_version == 1


def test_every_make_target_that_is_named_exists():
    named = re.findall(
        r"(?:^|`)make ([a-z-]+)", "".join(p.read_text() for p in PAGES), re.MULTILINE
    )
    assert len(set(named)) > 10
    subprocess.run(["make", "-n", "-C", ROOT, "DATA=x", *set(named)], check=True)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-").lower() for t in titles]


def test_the_references_are_current():
    for page, text in runpy.run_path(str(ROOT / "docs" / "references.py"))["pages"]().items():
        assert page.read_text() == text, "run: make references"
