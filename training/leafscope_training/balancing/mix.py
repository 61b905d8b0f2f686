"""Parses `--mix`, and divides a class's missing photos between the augmentation methods."""

import math
import re

from leafscope.augmentation.limits import method_named
from leafscope.errors import InvalidInputError

PAPER = {"basic": 36_541.0, "dcgan": 32_000.0, "style": 17_500.0}
_PART = r"([a-zA-Z]+)(?:\s*[=:]\s*(\d*\.?\d+)\s*%?)?"


def mix_named(text: str) -> dict[str, float]:
    """Parse `paper`, or weights such as `basic=3,dcgan=1`. A method with no weight gets 1."""
    if text.strip().lower() == "paper":
        return PAPER
    parts = re.findall(_PART, text)
    mix = {method_named(name): float(weight or 1) for name, weight in parts}
    stray = re.sub(_PART, "", text).strip(",;+ ")
    if stray or len(mix) < len(parts) or not 0 < sum(mix.values()) < math.inf:
        raise InvalidInputError(
            f"the mix {text[:80]!r} cannot be read; give `paper`, or each method once with its "
            "weight, such as basic=3,dcgan=1"
        )
    return {method: weight for method, weight in mix.items() if weight}


def divide(count: int, mix: dict[str, float]) -> dict[str, int]:
    """Split `count` between the methods in proportion to their weights, by largest remainder."""
    exact = {method: count * (weight / sum(mix.values())) for method, weight in sorted(mix.items())}
    counts = {method: math.floor(share) for method, share in exact.items()}
    by_remainder = sorted(exact, key=lambda method: counts[method] - exact[method])
    for method in by_remainder[: count - sum(counts.values())]:
        counts[method] += 1
    return counts
