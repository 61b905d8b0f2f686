"""A made-up trial of 4 treatments, 4 blocks and 3 dates, from scans to report in two commands."""

import csv
import runpy
from pathlib import Path

import pytest

from drawing import ROOT
from processes import run


def mock_trial(disease_left):
    """Scan and analyse a trial. Give its treatments' rows, its p, and each true mean AUDPC."""
    true_areas = runpy.run_path(str(ROOT / "examples" / "mock_trial.py"))["draw_trial"](
        disease_left
    )
    run("severity", "scans", "--leaves-csv", "leaves.csv")
    run("survey", "leaves.csv", "--pattern", "{treatment}/{block}_{day}", "--control", "Untreated")
    assert "96 leaves in 48 images" in Path("survey/report.html").read_text("utf-8")
    treatments, sources = (
        list(csv.DictReader(Path("survey", name).read_text("utf-8-sig").splitlines()))
        for name in ("treatments.csv", "anova.csv")
    )
    return {row["treatment"]: row for row in treatments}, float(sources[0]["p"]), true_areas


@pytest.fixture(autouse=True)
def _in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_planted_effect_is_recovered():
    rows, p, true_areas = mock_trial({"Untreated": 1, "Water": 1, "Half": 0.6, "Full": 0.25})
    assert p < 0.001
    groups = {name: row["group"] for name, row in rows.items()}
    assert groups == {"Untreated": "a", "Water": "a", "Half": "b", "Full": "c"}
    for name, row in rows.items():
        true_control = 100 * (1 - true_areas[name] / true_areas["Untreated"])
        assert float(row["control_percent"]) == pytest.approx(true_control, abs=5)
        assert float(row["audpc_mean"]) == pytest.approx(true_areas[name], rel=0.25)


def test_no_effect_is_found_where_none_was_planted():
    rows, p, _ = mock_trial(dict.fromkeys(("Untreated", "A", "B", "C"), 1))
    assert (p > 0.05, {row["group"] for row in rows.values()}) == (True, {"a"})
