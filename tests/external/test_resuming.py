"""A run of 2,000 photos that is killed again and again, and resumed."""

import csv
import signal
import subprocess
import time
from itertools import cycle
from pathlib import Path

import numpy as np

from drawing import encoded, leaf
from processes import COMMAND, leafscope

PHOTOS = 2000
TABLES = {"--csv": "photos", "--leaves-csv": "leaves", "--lesions-csv": "lesions"}
SIGNALS = (signal.SIGKILL, signal.SIGTERM, signal.SIGKILL, signal.SIGHUP, signal.SIGINT)


def arguments(folder):
    tables = [f"{option}={folder}/{name}.csv" for option, name in TABLES.items()]
    return ["severity", "field", "--method", "otsu", "--json", *tables]


def row_counts(folder):
    """For each table, the rows of its own file and of the longer of that and its partial file."""

    def count(path):
        return len([*csv.reader(path.read_text().splitlines())]) if path.exists() else 0

    own = np.array([count(Path(folder, f"{name}.csv")) for name in TABLES.values()])
    partial = [count(Path(folder, f"{name}.partial.csv")) for name in TABLES.values()]
    return np.concatenate([own, np.maximum(own, partial)])


def test_a_run_killed_at_any_point_and_resumed_gives_the_same_tables(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("field").mkdir()
    contents = [encoded(leaf(seed % 9, seed, side=64)[0]) for seed in range(97)] + [b"damaged"]
    for number, content in zip(range(PHOTOS), cycle(contents)):
        Path(f"field/{number:05}.png").write_bytes(content)
    printed = leafscope(*arguments("whole"), status=1).stdout

    # Most stops come after so many results. Some come in starting up, and some in the last writes.
    rng = np.random.default_rng(0)
    points = [0, *sorted(rng.integers(1, PHOTOS, 7)), 0, *[PHOTOS] * 4]
    counts = row_counts("killed")
    for lines, stop in zip(points, cycle(SIGNALS)):
        command = [COMMAND, *arguments("killed"), "--resume"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            for _ in range(lines):
                assert process.stdout.readline()
            time.sleep(rng.uniform(0, 0.15 if lines else 1.2))
            process.send_signal(stop)
            process.stdout.read()
        before, counts = counts, row_counts("killed")
        assert (counts >= before).all(), (lines, stop)
        assert counts[len(TABLES)] >= lines

    assert leafscope(*arguments("killed"), "--resume", status=1).stdout == printed
    for name in TABLES.values():
        assert Path(f"killed/{name}.csv").read_bytes() == Path(f"whole/{name}.csv").read_bytes()
    assert row_counts("killed")[0] == PHOTOS + 1
