"""The CSV files of a run: a row for each photo, for each leaf, or for each lesion."""

import csv
import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from leafscope.errors import InvalidInputError
from leafscope.messages import results
from leafscope.messages.results import Result
from leafscope.storage.outputs import check_replaceable, writing_to
from leafscope.storage.tables import Cells, row_writer, table_writer

_LONGEST_HEADER = 2000


@dataclass(frozen=True)
class ResultTable:
    """One CSV file of results. During a run, rows are appended to `NAME.partial.csv`."""

    path: Path
    columns: tuple[str, ...]
    rows_of: Callable[[Result], list[Cells]]

    @property
    def partial(self) -> Path:
        """The file that holds the rows while the run is unfinished."""
        return self.path.with_suffix(f".partial{self.path.suffix}")

    def exists(self) -> bool:
        """Whether the file exists and is not empty."""
        return _has_content(self.path)

    def lists_only(self, image_ids: Iterable[str]) -> bool:
        """Whether the file has no rows but those of these photos."""
        # A name that starts like a formula was written with an apostrophe before it.
        known = {"image_id", *(each.lstrip("'") for each in image_ids)}
        with self.path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
            try:
                return all(row[0].lstrip("'") in known for row in csv.reader(file) if row)
            except csv.Error:
                return False

    def write(self, path: Path, found: Iterable[Result]) -> None:
        """Write these results to `path`, the table or its partial file, atomically."""
        with table_writer(path, self.columns) as write_row:
            for result in found:
                for row in self.rows_of(result):
                    write_row(row)

    def append(self, result: Result) -> None:
        """Add a result's rows to the partial file, in one write."""
        text = io.StringIO(newline="")
        write_row = row_writer(text, self.columns)
        header_end = text.tell()
        for row in self.rows_of(result):
            write_row(row)
        with writing_to(self.partial), self.partial.open("ab") as file:
            file.write(text.getvalue()[header_end:].encode())


def tables_for(
    columns: tuple[str, ...], photos: Path | None, leaves: Path | None, lesions: Path | None
) -> list[ResultTable]:
    """Make a `ResultTable` for each path that was given, and check that each can be written."""
    paths = {"photos": photos, "leaves": leaves, "lesions": lesions}
    formats = results.table_formats(columns)
    tables = [ResultTable(path, *formats[rows]) for rows, path in paths.items() if path]
    files = [path.resolve() for table in tables for path in (table.path, table.partial)]
    if len(set(files)) < len(files):
        raise InvalidInputError("give --csv, --leaves-csv and --lesions-csv each a file of its own")
    for table in tables:
        for path in (table.path, table.partial):
            check_table_path(path, table.columns)
    return tables


def check_table_path(path: Path, columns: tuple[str, ...]) -> None:
    """Refuse a workbook's name, or an existing file that is not a table with these columns."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods"):
        raise InvalidInputError(
            f"tables are written as plain CSV; name it {path.with_suffix('.csv')}"
        )
    check_replaceable(path)
    if not _has_content(path):
        return
    header = _header(path)
    # In version 0.2.0, the table of photos ended at `error`.
    if header != (columns[: len(header)] if header[-1] == "error" else columns):
        raise InvalidInputError(
            f"{path} exists and is not a table as this command writes it; choose another name"
        )


def _has_content(path: Path) -> bool:
    return path.exists() and path.stat().st_size > 0


def _header(path: Path) -> tuple[str, ...]:
    with writing_to(path), path.open(encoding="utf-8-sig", errors="replace") as file:
        return tuple(file.readline(_LONGEST_HEADER).rstrip().split(","))
