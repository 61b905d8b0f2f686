"""The severity methods that `--method` can select."""

from collections.abc import Callable

from leafscope.domain.labels import snake_case
from leafscope.errors import InvalidInputError
from leafscope.imaging.pixels import Mask, Pixels
from leafscope.severity.paper_methods import fixed_threshold, otsu_threshold

DEFAULT_METHOD = "network"
"""Finds each leaf, and segments it with the trained network."""
WHOLE_PHOTO_METHODS: dict[str, Callable[[Pixels], Mask]] = {
    "paper-threshold": fixed_threshold,
    "otsu": otsu_threshold,
}
"""These take the whole photo, background included, for one leaf, and give its tissue mask."""
METHODS = (DEFAULT_METHOD, *WHOLE_PHOTO_METHODS)


def method_named(name: str) -> str:
    """Look up a method by name, in any letter case. An empty name gives the default."""
    for method in METHODS:
        if snake_case(name or DEFAULT_METHOD) == snake_case(method):
            return method
    raise InvalidInputError(f"there is no method {name[:50]!r}; choose from {', '.join(METHODS)}")
