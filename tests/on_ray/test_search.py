import csv
import re
import shutil
import signal
import subprocess
from pathlib import Path

from drawn_data import drawn_dataset
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.state import Search
from processes import COMMAND, eventually, kill_family, leafscope

SPACE = """\
format_version: 1
epochs: 9
trials: 6
dimensions:
  optimizer: {choices: [adam]}
  learning_rate: {choices: [1e-7, 0.002, 1e30]}
  size: {choices: [32, 8]}
  dropout: {low: 0, high: 0.4, step: 0.1}
narrow: [[learning_rate, size]]
"""


def ended(out):
    path = out / "search.json"
    return [t for t in Search.load(path).trials if t.status != "waiting"] if path.exists() else []


def numbers_in(printed):
    return sorted(map(int, re.findall(r"^trial (\d+) of", printed, re.MULTILINE)))


def test_an_interrupted_and_a_killed_search_resume_past_diverged_and_failed_trials(tmp_path):
    data, out = drawn_dataset(tmp_path / "data"), tmp_path / "out"
    for photo in data.glob("test/*/*/*"):
        photo.unlink()
    (tmp_path / "space.yaml").write_text(SPACE)
    arguments = ["tune", "--data", data, "--out", out, "--recipe", data / "recipe.yaml"]
    arguments += ["--space", tmp_path / "space.yaml", "--workers", "1"]
    # This seed draws a good trial, then one that cannot learn, and later every kind.
    arguments += ["--seed", "63"]

    def stopped_after(trials, stop):
        process = subprocess.Popen([COMMAND, *arguments])
        try:
            eventually(lambda: len(ended(out)) >= trials or process.poll(), 300)
            stop(process)
            return process.wait(120)
        finally:
            kill_family(process)

    assert stopped_after(1, lambda process: process.send_signal(signal.SIGINT)) == 130
    before = ended(out)
    assert not (out / "recipe.yaml").exists()
    stopped_after(5, kill_family)
    printed = leafscope(*arguments).stderr

    search = Search.load(out / "search.json")
    assert search.trials[: len(before)] == before
    # Trials that ended after Tune's last snapshot are reported again.
    again = numbers_in(printed)
    assert again == [*range(again[0], 13)]
    assert len(before) < again[0] <= 7
    # Only a scheduler that remembers the first run has a reason to stop the second trial.
    assert search.trials[1].status == "stopped"
    rows = list(csv.DictReader((out / "trials.csv").read_text("utf-8-sig").splitlines()))
    assert {row["status"] for row in rows} == {"finished", "stopped", "diverged", "failed"}
    assert search.rounds[1].dimensions["size"].choices == [32]
    (best,) = Recipe.load(out / "recipe.yaml").passes
    assert (best.learning_rate, best.size, best.epochs) == (0.002, 32, 9)
    assert (out / "report.html").read_text().count('src="data:image/png') == 5
    assert not (out / "work" / "tune").exists()
    assert "another seed" in leafscope(*arguments, "--seed", 1, status=2).stderr


def test_the_command_finishes_a_search_that_the_first_format_left_half_done(tmp_path):
    stored = Path(__file__).parents[1] / "stored" / "version_1" / "interrupted_search"
    shutil.copy(stored / "search.json", tmp_path)
    before = ended(tmp_path)
    files = "--recipe", stored / "recipe.yaml", "--space", stored / "space.yaml"
    printed = leafscope("tune", "--data", stored, "--out", tmp_path, *files, "--workers", 2).stderr
    assert numbers_in(printed) == [5, 6, 7, 8, 9]
    assert ended(tmp_path)[:4] == before
    assert len((tmp_path / "trials.csv").read_text().splitlines()) == 1 + 9
