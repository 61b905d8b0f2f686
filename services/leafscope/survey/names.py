"""Normalises the names of plots, treatments and blocks, which people type inconsistently."""

import unicodedata
from collections.abc import Sequence

_MOST_LISTED = 5
_ZERO_WIDTH = dict.fromkeys(map(ord, "\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_CONTROLS = dict.fromkeys((*range(32), *range(127, 160), 0xFFFE, 0xFFFF), " ")


def tidy(name: str) -> str:
    """Clean a name for display: composed Unicode, single spaces, and no invisible characters."""
    return " ".join(unicodedata.normalize("NFC", name.translate(_ZERO_WIDTH | _CONTROLS)).split())


def name_key(name: str) -> str:
    """Make a key under which spellings that differ in case, width or Unicode form are equal."""
    plain = unicodedata.normalize("NFKC", tidy(name)).removesuffix(".")
    return unicodedata.normalize("NFKC", plain.casefold())


def unified(names: Sequence[str]) -> list[str]:
    """Replace each name with the first spelling of it in the list."""
    first: dict[str, str] = {}
    shown = {name: first.setdefault(name_key(name), tidy(name)) for name in dict.fromkeys(names)}
    return [shown[name] for name in names]


def listed(names: Sequence[str]) -> str:
    """Quote the first few names for a message, and count the rest."""
    more = len(names) - _MOST_LISTED
    return ", ".join(map(repr, names[:_MOST_LISTED])) + f" and {more} more" * (more > 0)
