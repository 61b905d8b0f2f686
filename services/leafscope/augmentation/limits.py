"""The limits on one augmentation request, and the check that enforces them."""

from leafscope.errors import InvalidInputError

MOST_PHOTOS = {"basic": 1000, "dcgan": 1000, "style": 100}
MOST_STYLES = 16
SLOWEST_SECONDS = 600
"""How long to wait for one photo. Style transfer is slow, and gives way to diagnoses."""
_MOST_STEPS = 200
_LEAST_SIDE, _MOST_SIDE = 32, 1024


def method_named(name: str) -> str:
    """Look up an augmentation method by name. An empty name gives `basic`."""
    if (method := name.strip().lower() or "basic") not in MOST_PHOTOS:
        raise InvalidInputError(f"there is no method {name[:50]!r}; use {', '.join(MOST_PHOTOS)}")
    return method


def check(method: str, *, count: int, seed: int, steps: int, size: int, styles: int = 0) -> None:
    """Raise an error if any of a request's values is out of range."""
    for name, value, least, most in (
        ("count", count, 1, MOST_PHOTOS[method_named(method)]),
        ("seed", seed, 0, 2**32 - 1),
        ("steps", steps or 1, 1, _MOST_STEPS),
        ("size", size or _LEAST_SIDE, _LEAST_SIDE, _MOST_SIDE),
        ("the number of styles", styles, 0, MOST_STYLES),
    ):
        if not least <= value <= most:
            raise InvalidInputError(f"{name} is {value}; give from {least} to {most}")
