"""Reads back what `leafscope diagnose` or `leafscope severity` wrote, as CSV or JSON lines."""

import json
from dataclasses import dataclass
from pathlib import Path

from leafscope.errors import InvalidInputError
from leafscope.severity.rules import STAGES
from leafscope.tables import Row, read_table, read_text


@dataclass(frozen=True)
class Leaf:
    """What is known of one photographed leaf."""

    image_id: str
    diseased: bool | None
    percent: float | None
    stage_score: int | None
    """0 for healthy, up to 3 for late."""


def read_results(path: Path) -> list[Leaf]:
    """Every leaf in the file, measured or not."""
    text = read_text(path)
    if text.lstrip().startswith("{"):
        lines = enumerate(text.split("\n"), start=1)
        rows = [_json_row(Row(path, n, {}), line) for n, line in lines if line.strip()]
    else:
        rows = read_table(path, ("image_id", "percent", "stage"))
    if len(methods := {row.get("method").lower() for row in rows} - {""}) > 1:
        raise InvalidInputError(f"{path} mixes {' and '.join(sorted(methods))}; use one method")
    return [_leaf(row) for row in rows]


def _json_row(row: Row, line: str) -> Row:
    try:
        result = json.loads(line)
        result |= result.get("severity", {})
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise row.error("this is not a line that --json printed") from error
    return Row(row.path, row.line, {key: str(value) for key, value in result.items()})


def _leaf(row: Row) -> Leaf:
    outcome = row.get("outcome").lower().removeprefix("outcome_")
    diseased = {"diseased": True, "healthy": False}.get(outcome)
    if not row.get("percent"):
        return Leaf(row.need("image_id"), diseased, None, None)
    if (stage := row.need("stage").lower().removeprefix("stage_")) not in STAGES:
        raise row.error(f"stage is {stage!r}; use {', '.join(STAGES)}")
    if diseased is None:
        diseased = stage != "healthy"
    return Leaf(row.need("image_id"), diseased, row.percent("percent"), STAGES.index(stage))
