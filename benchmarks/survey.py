"""Measures the time and memory of `leafscope survey` on 100,000 made-up leaves, as CSV and JSON.

python -m benchmarks.survey
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

from benchmarks.servers import COMMAND
from leafscope.cli.terminal import print_rows
from leafscope.messages.results import DIAGNOSIS_COLUMNS, as_json, leaf_columns, leaf_rows
from leafscope.storage.tables import table_writer
from leafscope.v1.gateway_pb2 import DiagnoseResponse

LEAVES, TREATMENTS, BLOCKS, DAYS = 100_000, 20, 5, (7, 14, 21, 28, 35)


def diagnosis(image_id, leaves, usual_percent):
    """Make up a photo's result, with every field that a real one has."""

    def finding():
        percent = round(random.uniform(0.5, 1.5) * usual_percent, 2)
        rust = {"label": "bean/rust", "crop": "bean", "condition": "rust", "probability": 0.97}
        return {
            "outcome": "OUTCOME_DISEASED",
            "predictions": [rust | {"display_name": "Bean rust"}] * 3,
            "severity": {
                "percent": percent,
                "percent_low": percent * 0.8,
                "percent_high": percent * 1.2,
                "stage": "STAGE_MIDDLE",
                "memberships": {"healthy": 0, "early": 0.25, "middle": 0.75, "late": 0},
                "rule": "general",
                "method": "network",
                "model": "segmenter/1",
            },
        }

    box = {"left": 20, "top": 31, "right": 410, "bottom": 402}
    own = [finding() | {"number": number + 1, "box": box} for number in range(leaves)]
    return DiagnoseResponse(image_id=image_id, model="classifier/1", leaves=own, **finding())


def write_trial(folder, leaves_a_photo, leaves=LEAVES):
    """Write table.csv, and the same results as leaves.csv and results.jsonl."""
    photos = leaves // (TREATMENTS * BLOCKS * len(DAYS) * leaves_a_photo)
    with (
        table_writer(folder / "table.csv", ("photo", "treatment", "block", "day")) as add_photo,
        table_writer(folder / "leaves.csv", leaf_columns(DIAGNOSIS_COLUMNS)) as add_leaf,
        (folder / "results.jsonl").open("w") as lines,
    ):
        for treatment, block, day, n in product(
            *map(range, (TREATMENTS, BLOCKS)), DAYS, range(photos)
        ):
            name = f"day{day}/T{treatment}_{block}_{n}.jpg"
            add_photo({"photo": name, "treatment": f"T{treatment}", "block": block, "day": day})
            result = diagnosis(
                f"scans/{name}", leaves_a_photo, day * (1 + treatment / TREATMENTS) / 2
            )
            print(as_json(result), file=lines)
            for row in leaf_rows(result):
                add_leaf(row)


def measure(folder, results):
    """Run `leafscope survey` on a file of results, and return its time and peak memory."""
    command = [COMMAND, "survey", results, "table.csv"]
    started = time.perf_counter()
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("the survey failed")
    return {
        "results": results,
        "file_mb": (folder / results).stat().st_size / 1e6,
        "seconds": time.perf_counter() - started,
        "cpu_seconds": usage.ru_utime + usage.ru_stime,
        "peak_mb": usage.ru_maxrss / 1024,
    }


if __name__ == "__main__":
    random.seed(0)
    rows = []
    for leaves_a_photo in (10, 1):
        with tempfile.TemporaryDirectory() as name:
            write_trial(folder := Path(name), leaves_a_photo)
            rows += [
                {"leaves_a_photo": leaves_a_photo} | measure(folder, results)
                for results in ("leaves.csv", "results.jsonl")
            ]
    print_rows(rows)
