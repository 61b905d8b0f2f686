import csv
import json
import shutil
import subprocess
import sys

import pytest

from drawing import SAMPLE, leaf, saved
from leafscope.imaging import read, resize
from processes import invoke, results, run

RULES = (
    "format_version: 1\nrules: [{name: strict, grades: [{stage: healthy}, {stage: late, from: 1}]}]"
)


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    saved(tmp_path / "field" / "deep" / "=a.jpg", resize(read(SAMPLE), 3500, 3500), "JPEG")
    shutil.copy(SAMPLE, "field/=a.jpg")
    (tmp_path / "field" / "bad.jpg").write_bytes(SAMPLE.read_bytes()[:9000])
    (tmp_path / "field" / "notes.txt").write_text("not a photo")
    return tmp_path


def test_a_bad_photo_is_reported_and_the_rest_go_on(folder, sure_bundle):
    options = ("--csv", "out.csv", "--overlay", "drawn", "--classifier", sure_bundle)
    small, bad, large = results("diagnose", "field", *options, status=1)
    assert (bad["image_id"], bad["error"]["code"]) == ("field/bad.jpg", 3)
    assert "cut short" in bad["error"]["message"]
    assert small["outcome"] == large["outcome"] == "OUTCOME_DISEASED"
    assert small["severity"]["percent"] == pytest.approx(large["severity"]["percent"], abs=1.5)
    assert list(small["severity"]["memberships"]) == ["healthy", "early", "middle", "late"]
    assert "overlay_jpeg" not in small
    assert len(list(folder.glob("drawn/**/*.overlay.jpg"))) == 2
    rows = list(csv.DictReader((folder / "out.csv").read_text("utf-8-sig").splitlines()))
    assert [bool(row["error"]) for row in rows] == [False, True, False]
    assert float(rows[0]["percent"]) == small["severity"]["percent"]


def test_the_table_is_readable_and_counts_skipped_files(folder, client):
    done = invoke("diagnose", "field", status=1)
    assert client.diagnose(SAMPLE).predictions[0].display_name in done.stdout
    assert "2 read; 1 refused; other files skipped: 1" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("diagnose", SAMPLE, "--crop", "okra"), "it knows aloe_vera"),
        (("diagnose", SAMPLE, "--classifier", "nowhere"), "not a bundle"),
        (("severity", SAMPLE, "--method", "magic"), "choose from"),
        (("severity", SAMPLE, "--rules", "nowhere.yaml"), "cannot be read"),
        (("severity", SAMPLE, "--csv", SAMPLE), "is not a table as this command"),
        (("severity", SAMPLE, "--csv", "a.xlsx"), "name it a.csv"),
    ],
)
def test_a_wrong_call_exits_with_2_and_prints_no_result(arguments, message):
    done = invoke(*arguments, "--json", status=2)
    assert message in done.stderr
    assert not done.stdout


def test_only_earlier_results_are_replaced_and_only_by_results(tmp_path):
    (plots := tmp_path / "plots.csv").write_text("photo,plot,date")
    run("severity", SAMPLE, "--csv", plots, status=2)
    assert plots.read_text() == "photo,plot,date"

    run("severity", SAMPLE, "--csv", table := tmp_path / "results.csv")
    earlier = table.read_bytes()
    run("severity", tmp_path / "mistyped", "--csv", table, status=1)
    assert table.read_bytes() == earlier
    run("diagnose", SAMPLE, "--csv", table, status=2)
    assert table.read_bytes() == earlier
    run("severity", SAMPLE, "--method", "otsu", "--csv", table)
    assert b"otsu" in table.read_bytes()


def test_own_rules_hold_against_a_server_too(tmp_path, address):
    (rules := tmp_path / "rules.yaml").write_text(RULES)
    here = results("severity", SAMPLE, "--rules", rules, through=invoke)
    assert here == results(
        "severity", SAMPLE, "--rules", rules, "--server", address, through=invoke
    )
    assert (here[0]["severity"]["rule"], here[0]["severity"]["stage"]) == ("strict", "STAGE_LATE")


def test_own_rules_that_do_not_apply_are_pointed_out(tmp_path):
    (rules := tmp_path / "rules.yaml").write_text(
        RULES.replace("strict,", "strict, labels: [okra],")
    )
    assert "no rule in" in run("severity", SAMPLE, "--rules", rules)
    assert "okra" in run("diagnose", SAMPLE, "--rules", rules)


def test_an_overlay_from_an_earlier_run_is_never_replaced(tmp_path):
    for spots in (2, 5, 2):
        run("severity", saved(tmp_path / "x.png", leaf(spots)[0]), "--overlay", tmp_path / "o")
    names = {path.name for path in (tmp_path / "o").iterdir()}
    assert names == {"x.png.overlay.jpg", "x.png.2.overlay.jpg"}


def test_control_codes_in_a_name_are_shown_in_notes_and_errors(tmp_path):
    photo = saved(tmp_path / "a\x07.png", leaf(2)[0])
    options = "--method", "otsu", "--overlay", tmp_path
    assert "a\\x07.png.overlay.jpg" in run("severity", photo, *options)
    assert "a\\x07.png exists" in run("severity", photo, "--csv", photo, status=2)


def test_explain_draws_a_map(tmp_path, address):
    options = ("--method", "occlusion", "--overlay", tmp_path, "--server", address)
    (result,) = results("explain", SAMPLE, *options, through=invoke)
    assert result["method"] == "occlusion"
    assert len(result["log_odds_drops"]) == result["grid_size"] ** 2 == 121
    assert read(tmp_path / "synthetic-leaf.jpg.occlusion.jpg").shape == read(SAMPLE).shape


def test_labels_are_listed():
    assert "Phytophthora infestans" in run("labels")


def test_a_survey_is_the_same_from_csv_and_from_json(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, spots in (("a", 1), ("b", 8)):
        saved(tmp_path / "leaves" / f"{name}.png", leaf(spots)[0])
    lines = invoke("severity", "leaves", "--json", "--csv", "r.csv").stdout
    (tmp_path / "r.jsonl").write_text(lines)
    (tmp_path / "plots.csv").write_text(
        "Trial\nPhoto;Plot;Date\na;$1_$;10.5.2026\nb;$1_$;20.5.2026\n"
    )
    shown = [run("survey", name, "plots.csv") for name in ("r.csv", "r.jsonl")]
    assert shown[0] == shown[1]
    (season,) = csv.DictReader((tmp_path / "survey" / "audpc.csv").read_text().splitlines())
    percents = [json.loads(line)["severity"]["percent"] for line in lines.splitlines()]
    assert float(season["audpc"]) == pytest.approx(5 * sum(percents))
    assert read(tmp_path / "survey" / "progress.png").any()


def test_help_loads_nothing_heavy():
    check = "import sys, leafscope.cli.main; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", check], text=True).split()
    assert not {"numpy", "grpc", "pydantic", "tensorflow"} & set(loaded)
