"""Runs that are cut short, and `--resume`."""

import csv
import json
import os
import resource
import shutil
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import pytest

from drawing import SAMPLE, encoded, leaf
from leafscope.cli import outages
from leafscope.models.bundle import SHIPPED
from processes import COMMAND, leafscope, run, server

TABLES = ("r.csv", "leaves.csv", "lesions.csv")
OTSU = ("severity", "field", "--method", "otsu", "--csv", "r.csv")
EVERY_TABLE = (*OTSU, "--leaves-csv", "leaves.csv", "--lesions-csv", "lesions.csv")
PHOTOS = [encoded(leaf(3, seed, side=64)[0]) for seed in range(3)]


@pytest.fixture(autouse=True)
def desk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def field(count, folder="field"):
    Path(folder).mkdir(exist_ok=True)
    for number in range(count):
        Path(f"{folder}/{number:03}.png").write_bytes(PHOTOS[number % len(PHOTOS)])


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def contents():
    return [Path(table).read_bytes() for table in TABLES]


@contextmanager
def started(*arguments):
    """The command after it has printed ten results. It cannot end: its pipe is too small."""
    # Under `nohup`, the command would otherwise ignore SIGHUP and never stop.
    command, pipe = ["env", "--default-signal=HUP", COMMAND, *arguments, "--json"], subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, pipesize=4096) as process:
        for _ in range(10):
            assert "image_id" in json.loads(process.stdout.readline())
        yield process
        assert b"Traceback" not in process.stderr.read()


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL, "closed pipe"])
def test_a_run_cut_short_keeps_the_earlier_tables_and_its_rows_and_resumes(stop):
    field(60)
    run(*EVERY_TABLE)
    complete = contents()
    with started(*EVERY_TABLE) as process:
        process.stdout.close() if stop == "closed pipe" else process.send_signal(stop)
    assert process.returncode != 0
    assert contents() == complete
    finished = rows("r.partial.csv")
    assert 10 <= len(finished) < 60
    assert finished == rows("r.csv")[: len(finished)]
    assert len(rows("leaves.partial.csv")) >= 10

    for table in TABLES:
        Path(table).unlink()
    report = run(*EVERY_TABLE, "--resume")
    assert any(f"{len(finished) + more} done earlier" in report for more in (0, 1))
    assert contents() == complete
    assert not list(Path().glob("*.partial.csv"))


def test_an_unfinished_run_is_neither_joined_nor_resumed_with_other_options():
    field(60)
    with started(*OTSU) as process:
        assert "another run is writing" in run(*OTSU, status=2)
        process.terminate()
    finished = rows("r.csv")
    assert len(finished) >= 10
    assert "differs in --dpi" in run(*OTSU, "--dpi", 300, "--resume", status=2)
    assert rows("r.csv") == finished


def test_resuming_does_what_failed_or_changed_or_is_new_and_keeps_the_rest():
    field(4)
    Path("field/001.png").write_text("damaged")
    run(*OTSU, status=1)
    assert "0 read; 3 done earlier; 1 refused" in run(*OTSU, "--resume", status=1)
    for name in ("000", "001", "new"):
        Path(f"field/{name}.png").write_bytes(PHOTOS[2])
    Path("field/003.png").unlink()
    report = run(*OTSU, "--resume", "--json")
    assert "3 read; 1 done earlier" in report
    assert report.count('"image_id"') == 4
    assert "no longer named, and keep their rows: 1, such as field/003.png" in report
    found = {Path(row["image_id"]).stem: row["percent"] for row in rows("r.csv")}
    assert list(found) == ["000", "001", "002", "new", "003"]
    assert found["000"] == found["001"] == found["002"] == found["new"] != found["003"]


def test_a_photo_that_is_renamed_or_given_by_another_path_keeps_one_row():
    field(3)
    Path("field/damaged.png").write_text("damaged")
    run(*OTSU, status=1)
    Path("field/000.png").rename("field/plot-1.png")
    for folder in ("field", "./field", str(Path("field").absolute())):
        run("severity", folder, *OTSU[2:], "--resume", status=1)
        names = [f"{folder}/{name}.png" for name in ("001", "002", "damaged", "plot-1")]
        assert [row["image_id"] for row in rows("r.csv")] == names


def test_rows_of_other_options_rules_or_models_are_never_reused():
    field(1)
    shutil.copytree(SHIPPED["segmenter"], "own")
    Path("rules.yaml").write_text(
        "format_version: 1\nrules: [{name: a, grades: [{stage: early}, {stage: late, from: 1}]}]"
    )
    command = (*OTSU, "--segmenter", "own", "--rules", "rules.yaml", "--resume")
    assert "no record" in run(*command)
    for file, old, new, cause in (
        (Path("rules.yaml"), "from: 1", "from: 2", "the rules"),
        (Path("own/manifest.json"), "leafscope-segmenter", "retrained", "the segmenter"),
    ):
        file.write_text(file.read_text().replace(old, new))
        assert f"differs in {cause}, so every photo is done" in run(*command)
    assert "differs in --label" in run(*command, "--label", "coffee")


def test_resuming_stops_when_a_server_has_another_model(address):
    shutil.copytree(SHIPPED["segmenter"], "own")
    manifest = Path("own/manifest.json")
    manifest.write_text(manifest.read_text().replace("leafscope-segmenter", "retrained"))
    command = ("severity", "--csv", "r.csv", "--resume", SAMPLE)
    run(*command, "--server", address)
    with server("severity", "--segmenter", "own") as other:
        report = run(*command, SAMPLE, "--server", other.address, status=2)
    assert "the segmenter is now retrained" in report
    assert len(rows("r.csv")) == 1


def test_resuming_never_drops_rows_that_it_cannot_reuse():
    field(3)
    run(*OTSU)
    Path("field/000.png").unlink()
    assert "other photos' rows" in run(*OTSU, "--dpi", 300, "--resume", status=2)
    assert len(rows("r.csv")) == 3


def test_a_mistyped_path_leaves_a_run_that_can_be_resumed():
    field(3)
    run(*OTSU)
    run("severity", "feild", "--csv", "r.csv", status=1)
    assert "3 done earlier" in run(*OTSU, "--resume")


def test_a_server_that_is_gone_fails_each_photo_and_spares_the_table(monkeypatch):
    monkeypatch.setattr(outages, "PATIENCE_SECONDS", 0.2)
    field(3)
    with server("severity") as gone:
        run(*OTSU, "--server", gone.address)
    complete = rows("r.csv")
    report = run(*OTSU, "--server", gone.address, "--json", status=1)
    assert report.count('"code": 14') == 3
    assert rows("r.csv") == complete


def test_with_severity_down_a_diagnosis_fails_and_is_done_again_on_resuming(monkeypatch, address):
    monkeypatch.setattr(outages, "PATIENCE_SECONDS", 0.2)
    with server("severity") as gone:
        pass
    command = ("diagnose", SAMPLE, SAMPLE, "--fast", "--csv", "r.csv", "--resume", "--server")
    with server("gateway", f"--severity-server={gone.address}") as gateway:
        assert "2 incomplete" in run(*command, gateway.address, status=1)
    assert [bool(row["percent"]) for row in rows("r.csv")] == [False, False]
    run(*command, address)
    assert [bool(row["percent"]) for row in rows("r.csv")] == [True, True]


def test_a_batch_waits_for_a_server_that_restarts():
    field(120)
    with server("severity") as first, started(*OTSU, "--server", first.address) as process:
        first.kill()
        first.wait()
        again = [COMMAND, "serve", "severity", "--port", first.address.rpartition(":")[2]]
        with subprocess.Popen(again, stderr=subprocess.DEVNULL) as second:
            process.stdout.read()
            second.kill()
    assert process.returncode == 0
    assert [bool(row["percent"]) for row in rows("r.csv")] == [True] * 120


def test_a_full_disk_is_an_error_that_loses_nothing():
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    field(60)
    run(*OTSU)
    complete = rows("r.csv")
    assert "r.csv cannot be written" in leafscope(*OTSU, status=2, preexec_fn=fill_up).stderr
    assert rows("r.csv") == complete
    run(*OTSU, "--resume")
    assert rows("r.csv") == complete


def test_a_full_disk_under_standard_output_is_one_line():
    field(1)
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([COMMAND, *OTSU], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "error: No space left on device")


def test_a_name_that_the_terminal_cannot_show_is_escaped():
    Path("葉.png").write_bytes(PHOTOS[0])
    latin = os.environ | {"PYTHONIOENCODING": "latin-1"}
    assert "\\u8449.png" in leafscope("severity", "葉.png", "--method", "otsu", env=latin).stdout
