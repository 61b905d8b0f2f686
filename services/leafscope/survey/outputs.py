"""Writes a survey's tables, figures and report into their folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from leafscope.errors import InvalidInputError
from leafscope.storage.outputs import atomic_write
from leafscope.storage.tables import table_writer
from leafscope.survey.tables import CsvTable

REPORT = "report.html"
_ONLY_FOR_TRIALS = (
    "treatments.csv",
    "treatment_progress.csv",
    "anova.csv",
    "design.csv",
    "treatments.svg",
    "residuals.svg",
)


def write_outputs(
    folder: Path, tables: Mapping[str, CsvTable], files: Mapping[str, bytes], inputs: Sequence[Path]
) -> None:
    """Write a survey's files into `folder`, and delete stale ones from an earlier trial."""
    names, kept = {*tables, *files}, {path.resolve() for path in inputs}
    for path in (folder / name for name in names):
        if path.resolve() in kept:
            raise InvalidInputError(f"{path} is one of the inputs; choose another --out")
    earlier_trial = all((folder / name).exists() for name in (REPORT, "treatment_progress.csv"))
    for name, table in tables.items():
        with table_writer(folder / name, table.columns) as write_row:
            for row in table.rows:
                write_row(row)
    for name, content in files.items():
        with atomic_write(folder / name) as draft:
            draft.write_bytes(content)
    for name in _ONLY_FOR_TRIALS if earlier_trial else ():
        if name not in names and (folder / name).resolve() not in kept:
            (folder / name).unlink(missing_ok=True)
