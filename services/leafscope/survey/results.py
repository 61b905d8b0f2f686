"""Reads the CSV or JSON results of `leafscope diagnose` or `leafscope severity` for a survey."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import TextIOWrapper
from pathlib import Path
from typing import Any

from leafscope.errors import InvalidInputError
from leafscope.severity.rules import STAGES
from leafscope.storage import grids
from leafscope.storage.tables import Row, table_rows

_LEAF_FIELDS = ("outcome", "sure_diseased")
_SEVERITY_FIELDS = ("percent", "percent_low", "percent_high", "stage", "rule", "method")
_UNCONFIRMED = "unconfirmed_stage"  # Where the table of a diagnosis has an uncertain leaf's stage.
_MOST_LEAVES_A_PHOTO = 1000


@dataclass(frozen=True, slots=True)
class LeafResult:
    """The result for one leaf, or for a photo in which no single leaf was found."""

    image_id: str
    diseased: bool | None
    percent: float | None = None
    stage_score: int | None = None
    """0 for healthy, up to 3 for late."""
    rule: str = ""
    number: int = 1
    likely_range: tuple[float, float] | None = None
    pooled: bool = False
    """Only its photo's sum is known, so `percent` is that of all the photo's leaves together."""


@dataclass(frozen=True)
class Results:
    """The leaves of each photo, and the method and models that measured them."""

    photos: dict[str, list[LeafResult]]
    conflicting: set[str]
    """Photos that have two different results."""
    method: str
    segmenters: list[str]
    classifiers: list[str]


def read_results(paths: Sequence[Path]) -> Results:
    """Read every leaf's result, measured or not. A leaf that is in several files counts once.

    A photo's leaves are taken from their own rows if there are any, or else from the row that sums
    them up. A row that only reports an error gives way to either.
    """
    own_rows: dict[str, dict[int, LeafResult]] = defaultdict(dict)
    sums: dict[str, list[LeafResult]] = {}
    failed: dict[str, list[LeafResult]] = {}
    conflicting = set()
    makers: dict[str, set[str]] = {"method": set(), "segmenter": set(), "classifier": set()}
    here, spellings = str(Path.cwd()), dict[str, str]()
    for row in (row for path in paths for row in _rows(path)):
        name = row.need("image_id")  # Two runs may give one photo as `a.jpg` and as `./a.jpg`.
        place = os.path.normpath(name if name.startswith("/") else f"{here}/{name}")
        leaf = earlier = _leaf(row, spellings.setdefault(place, name))
        if row.get("error"):
            failed[leaf.image_id] = [leaf]
        elif not row.get("leaf") and (count := _count(row, "leaf_count")) > 1:
            leaf = _pooled(leaf, row)
            earlier = sums.setdefault(leaf.image_id, [leaf] * count)[0]
        else:
            earlier = own_rows[leaf.image_id].setdefault(leaf.number, leaf)
        if earlier is not leaf and _figures(earlier) != _figures(leaf):
            conflicting.add(leaf.image_id)
        for column, names in makers.items():
            names.add(row.get(column))
    methods, segmenters, classifiers = (sorted(names - {""}) for names in makers.values())
    if len(methods := sorted({method.lower() for method in methods})) > 1:
        raise InvalidInputError(f"the results mix {' and '.join(methods)}; use one method")
    photos = failed | sums | {name: list(leaves.values()) for name, leaves in own_rows.items()}
    return Results(photos, conflicting, "".join(methods), segmenters, classifiers)


def _rows(path: Path) -> Iterator[Row]:
    with grids.opened(path) as file:
        encoding = json.detect_encoding(start := file.peek())
        if start.decode(encoding, "replace").lstrip().startswith("{"):
            with TextIOWrapper(file, encoding, "replace") as lines:
                yield from _json_rows(path, lines)
            return
    yield from table_rows(path, ("image_id", "percent", "stage"))


def _json_rows(path: Path, lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, start=1):
        try:
            leaves = _json_cells(json.loads(line)) if line.strip() else []
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            raise Row(path, number, {}).error("this is not a line that --json printed") from error
        yield from (Row(path, number, cells) for cells in leaves)


def _json_cells(photo: dict[str, Any]) -> list[dict[str, str]]:
    """A photo's JSON as the rows that --leaves-csv would have for it."""
    rows = []
    for leaf in photo.get("leaves") or [photo]:
        severity = leaf.get("severity", {})
        cells = {
            "image_id": photo["image_id"],
            "error": photo.get("error"),
            "classifier": photo.get("model"),
            "segmenter": severity.get("model"),
            "leaf": leaf.get("number"),
            **{name: leaf.get(name) for name in _LEAF_FIELDS},
            **{name: severity.get(name) for name in _SEVERITY_FIELDS},
        }
        rows.append({name: str(value) for name, value in cells.items() if value is not None})
    return rows


def _leaf(row: Row, image_id: str) -> LeafResult:
    number = _count(row, "leaf") or 1
    outcome = row.get("outcome").lower().removeprefix("outcome_")
    diseased = {"diseased": True, "healthy": False}.get(outcome)
    if row.get("sure_diseased").lower() in ("yes", "true"):  # As CSV and JSON write it.
        diseased = True
    if not row.get("percent"):
        return LeafResult(image_id, diseased, number=number)
    stage_column = "stage" if row.get("stage") or not row.get(_UNCONFIRMED) else _UNCONFIRMED
    if (stage := row.need(stage_column).lower().removeprefix("stage_")) not in STAGES:
        raise row.error(f"stage is {stage!r}; use {', '.join(STAGES)}")
    if diseased is None:
        diseased = stage != "healthy"
    has_range = row.get("percent_low") and row.get("percent_high")
    likely = (row.percent("percent_low"), row.percent("percent_high")) if has_range else None
    percent, score = row.percent("percent"), STAGES.index(stage)
    return LeafResult(image_id, diseased, percent, score, row.get("rule"), number, likely)


def _pooled(photo: LeafResult, row: Row) -> LeafResult:
    """One of a photo's several leaves. Only a healthy outcome says what each of them is."""
    if row.get("outcome").lower() == "healthy":
        return replace(photo, pooled=True)
    return replace(photo, pooled=True, stage_score=None)


def _count(row: Row, column: str) -> int:
    text = row.get(column).removesuffix(".0") or "0"  # pandas writes 2.0 in a column with gaps.
    if not (text.isdecimal() and len(text) < 9 and int(text) <= _MOST_LEAVES_A_PHOTO):
        raise row.error(f"{column} is {text!r}; it must be from 0 to {_MOST_LEAVES_A_PHOTO}")
    return int(text)


def _figures(leaf: LeafResult) -> tuple[object, ...]:
    return leaf.diseased, leaf.percent and round(leaf.percent, 3), leaf.stage_score
