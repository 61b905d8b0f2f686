"""Compares `Classify` with the tuned peer: version 0.2.0's deep pass alone, under FastAPI."""

import json
import sys
from pathlib import Path
from statistics import fmean, harmonic_mean

import numpy as np

from benchmarks import servers
from benchmarks.speed import load, models, report, stacks
from benchmarks.speed.photos import FIELD, LAB, photo_sets, shuffled_leaves
from benchmarks.speed.stacks import Endpoint

_TURNS = 3
_LOAD_SHARE = 0.7
_PACED_PHOTOS, _SCORED_PHOTOS = 36, 80
_ROWS = (
    "Requests a second: ours / the peer",
    "Ours ÷ the peer (lowest and highest turn)",
    "Median ms at equal load: ours / the peer",
    "p99 ms at equal load: ours / the peer",
    "Top-1: ours / the peer",
)


def results(data: Path) -> str:
    """Measure both sides on each set of photos, and return the table."""
    sets, folder = photo_sets(data), models.earlier_classifier()
    with (
        servers.server() as server,
        load.in_best_layout("FastAPI", "tuned", folder, sets[LAB]) as (peer, layout),
    ):
        sides, columns = (stacks.over_grpc(server), peer), []
        load.closed(sides[0], sets[FIELD][: load.CLIENTS])  # Its interpreters start on first use.
        for name, photos in sets.items():
            print(f"timing: {name}", file=sys.stderr)
            top1 = _top1(sides, data, folder, name.lower()) if name in (LAB, FIELD) else ""
            columns.append([*_speeds(sides, photos), top1])
    titles = [f"Leafscope over gRPC, against FastAPI with {layout}", *sets]
    return report.table(titles, zip(_ROWS, *columns, strict=True))


def _speeds(sides: tuple[Endpoint, Endpoint], photos: list[Path]) -> list[str]:
    """The sides take turns on equal parts of the photos, and are then given one load."""
    turns = [[load.closed(side, part).rate for side in sides] for part in _parts(photos)]
    ours, theirs = map(harmonic_mean, zip(*turns, strict=True))
    ratios = [own / other for own, other in turns]
    rate = _LOAD_SHARE * min(ours, theirs)
    latencies = [load.steady(side, photos[:_PACED_PHOTOS], rate).latencies for side in sides]
    return [
        f"{report.number(ours)} / {report.number(theirs)}",
        f"{ours / theirs:.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
        *(" / ".join(f"{np.percentile(each, q):.0f}" for each in latencies) for q in (50, 99)),
    ]


def _parts(photos: list[Path]) -> list[list[Path]]:
    return [photos[turn::_TURNS] for turn in range(_TURNS)]


def _top1(sides: tuple[Endpoint, Endpoint], data: Path, folder: Path, setting: str) -> str:
    """Score only collections whose labels the peer has. It was not trained on the others."""
    known = {each["label"] for each in json.loads((folder / "manifest.json").read_text())["labels"]}
    newer = {photo.source for photo in shuffled_leaves(data) if photo.label not in known}
    photos = [p for p in shuffled_leaves(data) if p.setting == setting and p.source not in newer]
    paths, truth = zip(*((p.path, p.label) for p in photos[:_SCORED_PHOTOS]), strict=True)
    shares = (fmean(np.equal(load.best_labels(side, paths), truth)) for side in sides)
    return " / ".join(f"{share:.0%}" for share in shares)
