"""Builds a survey's table from the names of folders and files, for `--pattern`."""

import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from leafscope.domain.labels import snake_case
from leafscope.errors import InvalidInputError
from leafscope.storage.tables import Row
from leafscope.survey.columns import ALIASES, REQUIRED

_EXAMPLE = "{treatment}/{block}_{day}"
# Each ends in its repetition, so that a `?` after it makes it take as little as it can.
_FIELDS = {
    "plot": r"[^/]+",
    "treatment": r"[^/]+",
    "variety": r"[^/]+",
    "block": r"[^\W_]+",
    "rep": r"[^\W_]+",
    "day": r"\d+(?:\.\d{1,2})?",
    "date": r"(?:\d{8}|\d{1,4}[-_. ]?(?:\d\d?[-_. ]|[a-z]{3,9}[-_. ]?)\d{1,4}){1}",
}
_SUFFIX = re.compile(r"(\.[a-z][a-z0-9]{1,3})?(#\d+)?$", re.I)  # The extension, and a TIFF's page.
_MOST_STARS = 4


def rows_from_names(pattern: str, image_ids: Iterable[str]) -> list[Row]:
    """Make a row for each photo whose path ends in `pattern`, such as `{treatment}/{block}_{day}`.

    A `*` stands for any text within one name. The file's extension may be left out.
    """
    longest, shortest = _expression(pattern, ""), _expression(pattern, "?")
    rows, unmatched = [], ""
    for image_id in image_ids:
        path = _without_suffix(image_id)
        if not (match := longest.search(path)):
            unmatched = unmatched or image_id
            continue
        row = Row(Path(image_id), 0, {"photo": image_id, **match.groupdict()})
        if (other := shortest.search(path)) and other.groups() != match.groups():
            raise row.error(
                f"--pattern reads this name as {match.groupdict()} or as {other.groupdict()}; "
                "make the pattern stricter, or give a table"
            )
        rows.append(row)
    if not rows:
        raise InvalidInputError(
            f"--pattern {pattern!r} fits no photo's name, such as {unmatched!r}"
        )
    return rows


def _expression(pattern: str, laziness: str) -> re.Pattern[str]:
    if pattern.count("*") > _MOST_STARS:
        raise InvalidInputError(f"--pattern may have at most {_MOST_STARS} stars")
    parts, columns = [], ["photo"]
    for piece in re.split(r"(\{[^{}]*\}|\*)", _without_suffix(pattern).removeprefix("./")):
        if piece == "*":
            parts.append(f"[^/]*{laziness}")
        elif not piece.startswith("{"):
            parts.append(re.escape(piece))
        elif (column := ALIASES.get(snake_case(piece), "")) in _FIELDS and column not in columns:
            columns.append(column)
            parts.append(f"(?P<{column}>{_FIELDS[column]}{laziness})")
        else:
            raise InvalidInputError(
                f"--pattern has {piece}; use each of {', '.join(_FIELDS)} at most once, "
                "and * for any other text"
            )
    for names in REQUIRED:
        if isinstance(names, tuple) and not set(names) & set(columns):
            needed = " or ".join(f"{{{name}}}" for name in names)
            raise InvalidInputError(f"--pattern needs {needed}, as in {_EXAMPLE}")
    return re.compile(f"(?:^|/){''.join(parts)}$", re.I)


def _without_suffix(path: str) -> str:
    return _SUFFIX.sub("", unicodedata.normalize("NFC", path).replace("\\", "/"), count=1)
