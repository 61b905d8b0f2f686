"""Reads users' tables from CSV or Excel, and writes CSV that is safe to open in a spreadsheet.

Reading tolerates any letter case in headings, title rows above them, and empty rows.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from operator import eq
from pathlib import Path
from typing import TextIO

from leafscope.domain.labels import snake_case
from leafscope.errors import InvalidInputError
from leafscope.storage import grids
from leafscope.storage.outputs import atomic_write

type Cells = dict[str, str | float | None]
type Required = Sequence[str | tuple[str, ...]]
"""Columns that a table must have. Of the columns in a tuple, one is enough."""

_SEPARATORS = ",;\t|"
_MOST_TITLE_ROWS = 50
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_FORMULA_ERROR = re.compile(r"#(N/A|(REF|VALUE|DIV/0|NUM|NULL|SPILL|CALC)!|NAME\?|#+)")
_REMARK = re.compile(r"\(.*\)|\[.*\]")
_INVISIBLE = "\N{ZERO WIDTH SPACE}\N{ZERO WIDTH NO-BREAK SPACE}\x1a"


@dataclass(frozen=True, slots=True)
class Row:
    """One row of a table: its cells by column name, and its position for error messages."""

    path: Path
    line: int
    cells: dict[str, str]
    sheet: str = ""
    doubled: frozenset[str] = frozenset()
    """Names that head two columns. That is an error only for a column that is read."""

    @property
    def place(self) -> str:
        """The row's position in words, such as `line 7`."""
        return f"sheet {self.sheet!r}, row {self.line}" if self.sheet else f"line {self.line}"

    def get(self, column: str) -> str:
        """The cell's text, which is empty if the table has no such column."""
        if column in self.doubled:
            raise _doubled(self.path, column)
        text = self.cells.get(column, "")
        if text[:1] == "#" and _FORMULA_ERROR.fullmatch(text):
            raise self.error(f"{column} is {text}, a spreadsheet's error; correct the cell")
        return text

    def need(self, column: str) -> str:
        """The text of a required cell. An empty one raises an error."""
        if not (text := self.get(column)):
            raise self.error(f"{column} is empty; fill it in or delete the row")
        return text

    def percent(self, column: str) -> float:
        """Parse a cell as a number from 0 to 100, with a decimal point or comma."""
        text = self.need(column)
        try:  # No percentage reaches a thousand, so a comma is a decimal mark.
            percent = float(text.rstrip("% ").replace(",", "."))
        except ValueError as error:
            raise self.error(f"{column} is {text!r}, which is not a number") from error
        if not 0 <= percent <= 100:
            raise self.error(f"{column} is {text!r}; it must be from 0 to 100")
        return percent

    def error(self, cause: str) -> InvalidInputError:
        """Make an error that names this row's file and line. Line 0 means that it has none."""
        where = f"{self.path}, {self.place}" if self.line else self.path
        return InvalidInputError(f"{where}: {cause}")


class NoHeaderError(InvalidInputError):
    """No row near the top of a table names all the columns that it must have."""


def read_table(
    path: Path, required: Required, aliases: Mapping[str, str] | None = None
) -> list[Row]:
    """Read a table's rows. Its header is the first row that names every required column.

    Columns are named in snake case, and `aliases` maps other headings to those names. A workbook
    gives the rows of every visible sheet that has such a header.
    """
    return list(table_rows(path, required, aliases))


def table_rows(
    path: Path, required: Required, aliases: Mapping[str, str] | None = None
) -> Iterator[Row]:
    """Read a table as `read_table` does, but a row at a time, since it may be large."""
    search = _HeaderSearch(required, aliases or {})
    if grids.is_workbook(path):
        for sheet, rows in grids.workbook_sheets(path).items():
            if header := search.find(records := iter(rows)):
                yield from _rows(path, sheet, header, records)
    else:
        text = grids.read_text(path)
        for separator in _SEPARATORS:
            if header := search.find(split := grids.csv_records(path, text, separator)):
                yield from _rows(path, "", header, split)
                break
    if search.missing:
        wanted = [" or ".join(names) for names in search.required]
        lack = f"it lacks {' or '.join(search.missing[0])}"
        raise NoHeaderError(
            f"{path} needs a header row with the columns {', '.join(wanted)}; "
            + (lack if len(search.missing) < len(wanted) else "is it the right file?")
        )


@contextmanager
def table_writer(path: Path | None, columns: Sequence[str]) -> Iterator[Callable[[Cells], object]]:
    """Yield a function that adds a row to a CSV file, which is written atomically.

    If `path` is None, the rows are discarded.
    """
    if path is None:
        yield lambda row: None
        return
    with atomic_write(path) as draft, draft.open("w", newline="", encoding="utf-8") as file:
        yield row_writer(file, columns)


def row_writer(file: TextIO, columns: Sequence[str]) -> Callable[[Cells], object]:
    """Write a CSV header, and return a function that adds a row.

    Text that a spreadsheet would run as a formula gets a leading apostrophe.
    """
    file.write("\N{ZERO WIDTH NO-BREAK SPACE}")  # Excel reads UTF-8 only after this mark.
    writer = csv.writer(file)
    writer.writerow(columns)
    return lambda row: writer.writerow(_inert(row.get(column)) for column in columns)


def _inert(cell: str | float | None) -> str | float | None:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell


def _cleaned(cell: str) -> str:
    """Strip a cell of spaces, and of the apostrophe that `_inert` put before it."""
    if cell[:1] == "'" and cell.startswith(_FORMULA_STARTS, 1):
        cell = cell[1:]
    return cell.strip(_INVISIBLE).strip()


@dataclass(frozen=True)
class _Header:
    headings: list[str]
    """As the file has them, in snake case."""
    names: list[str]
    """With aliases replaced."""
    required: list[str]

    def is_repeated_by(self, cells: list[str]) -> bool:
        """Whether a row is the header again, as it is where two files were joined."""
        if self.headings[0].partition("_")[0] not in cells[0].casefold():  # A quick first test.
            return False
        return all(map(eq, self.headings, map(snake_case, cells), strict=False))


class _HeaderSearch:
    """Looks for the header, and remembers what the best candidate so far has lacked."""

    def __init__(self, required: Required, aliases: Mapping[str, str]) -> None:
        self.required = [(each,) if isinstance(each, str) else each for each in required]
        self.missing = self.required
        own_names = [*aliases.values(), *(name for names in self.required for name in names)]
        self._known = {**aliases, **{name: name for name in own_names}}

    def find(self, records: Iterable[grids.Record]) -> _Header | None:
        """Read up to and including the header, if there is one near the top."""
        with suppress(InvalidInputError):  # With the wrong separator, quotes may not pair up.
            for _, cells in islice(records, _MOST_TITLE_ROWS):
                headings = [snake_case(cell) for cell in cells]
                names = [self._name(cell, headings) for cell in cells]
                missing = [each for each in self.required if not set(each) & set(names)]
                self.missing = min(self.missing, missing, key=len)
                if not missing:
                    single = [each[0] for each in self.required if len(each) == 1]
                    return _Header(headings, names, single)
        return None

    def _name(self, cell: str, headings: list[str]) -> str:
        """Name a heading's column: `Date (dd/mm/yy)` is `date`, unless another is headed so."""
        heading = snake_case(cell)
        name = self._known.get(heading) or self._known.get(snake_case(_REMARK.sub("", cell)))
        return name if name and name not in headings else heading


def _rows(
    path: Path, sheet: str, header: _Header, records: Iterable[grids.Record]
) -> Iterator[Row]:
    names = header.names
    doubled = frozenset(name for name in names if names.count(name) > 1)
    if twice := doubled.intersection(header.required):
        raise _doubled(path, min(twice))
    for line, record in records:
        cells = [_cleaned(cell) for cell in record]
        row = Row(path, line, dict(zip(names, cells, strict=False)), sheet, doubled)
        if any(cells[len(names) :]):
            raise row.error("more cells than the header; quote any cell that holds the separator")
        if any(cells) and not header.is_repeated_by(cells):
            yield row


def _doubled(path: Path, column: str) -> InvalidInputError:
    return InvalidInputError(f"{path} has two columns for {column}; keep one")
