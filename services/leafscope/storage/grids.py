"""Reads a CSV file or a workbook as raw rows of text. `tables.py` then finds the header."""

import csv
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from leafscope.errors import InvalidInputError

Record = tuple[int, list[str]]
"""The number of a row's line, and its cells."""

MAX_BYTES = 500_000_000
MAX_WORKBOOK_BYTES = 50_000_000
MAX_SHEET_CELLS = 10_000_000
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # .xlsx and .ods, then .xls.
# No Western word has four accented letters in a row. The other case is UTF-8 in part of a file.
_NOT_WESTERN = re.compile(rb"[\x80-\xff]{4}|\xc3[\x80-\xbf]")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@contextmanager
def opened(path: Path, limit: int = MAX_BYTES) -> Iterator[BufferedReader]:
    """Open a user's file, with a clear error if it cannot be read or has over `limit` bytes."""
    try:
        if path.stat().st_size > limit:
            raise InvalidInputError(f"{path} is over the limit of {limit // 10**6} MB")
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InvalidInputError(f"{path} cannot be read: {error.strerror}") from error


def is_workbook(path: Path) -> bool:
    """Whether the file is an Excel or OpenDocument workbook, whatever its name says."""
    if not path.is_file():  # A pipe can be read only once, and is taken for text.
        return False
    with opened(path) as file:
        return file.read(4) in _WORKBOOK_STARTS


def read_text(path: Path) -> str:
    """Read a text file that is in UTF-8, UTF-16 or Windows-1252.

    Valid Unicode is always taken as such: a guess from letter frequencies garbles `Δpks1`.
    """
    with opened(path) as file:
        content = file.read()
    advice = "save it as CSV UTF-8 or as .xlsx"
    try:
        text, garbled = content.decode(json.detect_encoding(content)), False
    except UnicodeDecodeError:
        text = content.decode("cp1252", "replace")
        garbled = "\N{REPLACEMENT CHARACTER}" in text or bool(_NOT_WESTERN.search(content))
    if "\0" in text:
        raise InvalidInputError(f"{path} is not a table; {advice}")
    if garbled:
        raise InvalidInputError(f"{path} is in an encoding that would garble names; {advice}")
    return text


def csv_records(path: Path, text: str, separator: str) -> Iterator[Record]:
    """Split a CSV file's text into rows, each with its line number."""
    row_lines: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _LINE.finditer(text):  # Splitting would make a second copy of a large text.
            row_lines.append(line[0])
            yield line[0]

    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if len(row_lines) > 1:  # A quote that is never closed would swallow the rows after it.
                next(csv.reader(row_lines, reader.dialect, strict=True))
            yield reader.line_num - len(row_lines) + 1, cells
            row_lines.clear()
    except csv.Error as error:
        line = reader.line_num - len(row_lines) + 1
        raise InvalidInputError(
            f"{path}, line {line}: {error}; is a quotation mark left open?"
        ) from error


def workbook_sheets(path: Path) -> dict[str, list[Record]]:
    """Read the rows of each visible sheet. Every cell of a merged range gets its value."""
    try:
        with opened(path, MAX_WORKBOOK_BYTES) as file, CalamineWorkbook.from_filelike(file) as book:
            return {
                sheet.name: list(enumerate(_sheet_rows(path, book, sheet.name), start=1))
                for sheet in book.sheets_metadata
                if sheet.visible == SheetVisibleEnum.Visible
            }
    except CalamineError as error:
        raise InvalidInputError(
            f"{path} cannot be read as a workbook ({error}); save it as CSV or as .xlsx, "
            "with no password"
        ) from error


def _sheet_rows(path: Path, book: CalamineWorkbook, name: str) -> list[list[str]]:
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # In OpenDocument, the other cells of a range read as empty.
        sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
    last_row, last_column = sheet.end or (0, 0)
    if (last_row + 1) * (last_column + 1) > MAX_SHEET_CELLS:
        raise InvalidInputError(
            f"{path}, sheet {name!r} spans over {MAX_SHEET_CELLS:,} cells; clear any stray cell "
            "far from the table, or save it as CSV"
        )
    values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    rows = [[_as_text(value) for value in row] for row in values]
    for (top, left), (bottom, right) in merged:
        for row in rows[top : bottom + 1]:
            for column in range(left, min(right + 1, len(row))):
                row[column] = rows[top][left]
    return rows


def _as_text(value: object) -> str:
    """A cell as a spreadsheet would write it in a CSV file, but with dates in ISO form."""
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float):
        return f"{value:.15g}"
    return str(value)
