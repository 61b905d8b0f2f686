"""Parses when each photo was taken: a date in any usual format, or a number of days."""

import contextlib
import re
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from functools import lru_cache

from leafscope.storage.tables import Row

type When = date | float
"""A date, or the days since an event such as inoculation. A table has one kind throughout."""

_NUMERIC = {
    "dmy": ("%d %m %Y", "%d %m %y"),
    "mdy": ("%m %d %Y", "%m %d %y"),
    "ymd": ("%y %m %d",),
}
_CERTAIN = ("%Y %m %d", "%Y%m%d", "%d %b %Y", "%b %d %Y", "%Y %b %d", "%d %b %y", "%b %d %y")
_TIME = re.compile(r"[T\s,]+\d{1,2}:\d\d(?![\d:]*\s+\d{4}$).*$")
_FILLER = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b")
_YEARS = range(1900, 2100)
_SPREADSHEET_EPOCH = date(1899, 12, 30)
# Three decimals are refused, since 1,234 may be a thousand and more.
_NUMBER = r"-?\d{1,4}(?:[.,]\d\d?)?|\d(?:[.,]\d+)?e[-+]?0*[0-3]"
_DAYS = re.compile(rf"(?:d[a-z]{{0,3}} ?)?({_NUMBER})(?: ?d[a-z]{{0,3}})?", re.I)


def read_times(rows: Sequence[Row], order: str | None = None) -> Sequence[When]:
    """Parse each row's time from the `date` column if there is one, or else from `day`."""
    if any(row.get("date") for row in rows):
        return read_dates(rows, order)
    if any(row.cells.get("month") for row in rows):
        raise rows[0].error("day may be a day of the month here; give a date column instead")
    if _DAYS.fullmatch(first := rows[0].need("day")) or not _is_date(first):
        return [_days(row) for row in rows]
    return read_dates(rows, order, "day")


def read_dates(rows: Sequence[Row], order: str | None = None, column: str = "date") -> list[date]:
    """Parse a column of dates. A column that could be read in two ways is refused.

    Without an `order` of day, month and year, one date such as 25/04/2026 settles it for all.
    """
    first_rows: dict[str, Row] = {}
    for row in rows:
        first_rows.setdefault(row.need(column), row)
    readings: dict[str, dict[str, date]] = {each: {} for each in ([order] if order else _NUMERIC)}
    for text, row in first_rows.items():
        found = {each: day for each in readings if (day := _parse(text, each))}
        if not found:
            orders = " or ".join(readings)
            fault = f"is not in {orders} order" if _is_date(text) else "is not a full date"
            hint = ", or head a column of day numbers `day`" if _DAYS.fullmatch(text) else ""
            raise row.error(f"{text!r} {fault}; write dates as YYYY-MM-DD{hint}")
        readings = {each: readings[each] for each in found}
        for each, day in found.items():
            readings[each][text] = day
    for text, row in first_rows.items():
        if len(days := dict.fromkeys(reading[text] for reading in readings.values())) > 1:
            ways = " or ".join(f"{day:%d %B %Y}" for day in days)
            raise row.error(
                f"the date {text!r} is ambiguous: it could be {ways}. Write dates as "
                f"YYYY-MM-DD, or give --date-order {' or '.join(readings)}"
            )
    reading = next(iter(readings.values()))
    return [reading[row.get(column)] for row in rows]


def day_number(when: When) -> float:
    """Convert a date or a day to a number, such that differences are in days."""
    return when.toordinal() if isinstance(when, date) else when


def time_label(when: When) -> str:
    """Format a time for messages, as `2026-05-14` or `day 7`."""
    return when.isoformat() if isinstance(when, date) else f"day {when}"


def _days(row: Row) -> float:
    if not (match := _DAYS.fullmatch(text := row.need("day"))):
        raise row.error(f"day is {text!r}; write a number of days, such as 7 or 7.5")
    days = float(match[1].replace(",", "."))
    return int(days) if days.is_integer() else days


def _is_date(text: str) -> bool:
    return any(_parse(text, order) for order in _NUMERIC)


def _parse(text: str, order: str) -> date | None:
    if serial := re.fullmatch(r"([3-6]\d{4})([.,]\d+)?", text):  # A date cell saved as a number.
        return _SPREADSHEET_EPOCH + timedelta(int(serial[1]))
    return _parse_day(_TIME.sub("", text[:80]).lower(), order)


@lru_cache(4096)  # Where each photo has its own time of day, many share the rest.
def _parse_day(text: str, order: str) -> date | None:
    words = re.findall(r"\d+|[a-z]+", _FILLER.sub("", text))
    plain = " ".join(word if word.isdigit() else word[:3] for word in words)
    if len(words) == 1 and len(plain) != len("YYYYMMDD"):
        return None
    for pattern in (*_CERTAIN, *_NUMERIC[order]):
        with contextlib.suppress(ValueError):
            if (day := datetime.strptime(plain, pattern).date()).year in _YEARS:
                return day
    return None
