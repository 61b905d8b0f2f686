"""Fills in the cells of a survey's table that are meant to repeat the cell above them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from leafscope.storage.tables import Row

_OF_A_PLOT = ("treatment", "variety", "block", "rep")
_DITTO_MARKS = ('"', "''", "\N{DITTO MARK}", "\N{RIGHT DOUBLE QUOTATION MARK}", "ditto")


def fill_repeats(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """Fill in ditto marks and merged cells. Also returns the columns that had empty cells filled.

    A ditto mark always repeats the cell above. An empty cell does so only in a column that gives
    each value once, above its empty cells, as merged cells do when they are saved as CSV. Anywhere
    else it may be a slip, and it stays empty.
    """
    filled_rows: list[Row] = []
    filled_columns: dict[str, None] = {}
    for _, same_sheet in groupby(rows, lambda row: row.sheet):
        sheet = list(same_sheet)
        for column in ("plot", *_OF_A_PLOT, "date", "day"):
            repeats: tuple[str, ...] = _DITTO_MARKS
            if _is_written_once(sheet, column) and not _is_known_by_plot(sheet, column):
                repeats, filled_columns[column] = (*repeats, ""), None
            for index in range(1, len(sheet)):
                if (row := sheet[index]).cells.get(column, "") in repeats:
                    above = sheet[index - 1].cells.get(column, "")
                    sheet[index] = replace(row, cells=row.cells | {column: above})
        filled_rows += sheet
    return filled_rows, list(filled_columns)


def _is_written_once(rows: list[Row], column: str) -> bool:
    """Whether the column starts with a value, and every value has an empty cell under it."""
    if not rows[0].cells.get(column):
        return False
    filled = [bool(row.cells.get(column)) for row in rows]
    return filled.count(False) > 1 and not any(map(all, pairwise(filled)))


def _is_known_by_plot(rows: list[Row], column: str) -> bool:
    """Whether each plot has its value in one of its own rows, which is surer than the row above."""
    plots = {row.cells.get("plot", "") for row in rows}
    known = {row.cells.get("plot") for row in rows if row.cells.get(column)}
    return column in _OF_A_PLOT and "" not in plots and plots == known
