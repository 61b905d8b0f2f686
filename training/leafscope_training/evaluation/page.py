"""Writes a report as JSON and as one self-contained HTML page."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
from matplotlib.figure import Figure

from leafscope.storage.outputs import atomic_write
from leafscope_training.evaluation.data_uris import embedded_figure, embedded_thumbnail
from leafscope_training.evaluation.diagnosing import Case
from leafscope_training.evaluation.tables import Table


@dataclass(frozen=True)
class Report:
    """An evaluation's tables, plots and photo grids.

    The first table is its headline, and `details` are only in the JSON.
    """

    tables: dict[str, Table]
    plots: list[Figure] = field(default_factory=list)
    grids: dict[str, Sequence[Case]] = field(default_factory=dict)
    details: dict[str, object] = field(default_factory=dict)

    def write(self, model: str, split: str, out: Path) -> None:
        """Write report.json and report.html in `out`."""
        heading = {"model": model, "split": split}
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader(__package__, "."), autoescape=True, trim_blocks=True
        )
        environment.filters |= {"plot": embedded_figure, "thumbnail": embedded_thumbnail}
        texts = {
            "report.json": json.dumps(heading | self.tables | self.details, indent=1),
            "report.html": environment.get_template("report.html").render(heading | vars(self)),
        }
        for name, text in texts.items():
            with atomic_write(out / name) as draft:
                draft.write_text(text, encoding="utf-8")
