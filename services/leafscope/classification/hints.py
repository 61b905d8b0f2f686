"""Matches a crop hint, the crop that a caller says a photo shows, to the model's crops."""

from collections.abc import Iterable
from difflib import get_close_matches

from leafscope.domain.labels import crop_named, crop_of, other_names, snake_case
from leafscope.errors import InvalidInputError


def crops_of(labels: Iterable[str]) -> list[str]:
    """The crops that the labels cover, in alphabetical order."""
    return sorted({crop_of(label) for label in labels} - {""})


def crop_among(hint: str, labels: Iterable[str]) -> str:
    """Return the labels' name for the hinted crop, or refuse a crop that they do not cover."""
    crops = crops_of(labels)
    for name in (snake_case(hint), crop_named(hint)):
        if name in crops:
            return name
    by_name = {name: crop for crop in crops for name in (crop, *other_names(crop))}
    close = get_close_matches(snake_case(hint[:50]), by_name, n=1, cutoff=0.8)
    suggestion = f" (did you mean {by_name[close[0]]}?)" if close else ""
    raise InvalidInputError(
        f"the model does not know the crop {hint[:50]!r}{suggestion}; it knows {', '.join(crops)}. "
        "To add a crop, use `leafscope teach labels`",
        reason="UNKNOWN_CROP",
    )
