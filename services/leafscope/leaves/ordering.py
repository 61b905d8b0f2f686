"""Puts leaves in reading order: by rows from the top, and then from the left."""

from collections.abc import Iterable

from leafscope.domain.leaves import Outline
from leafscope.imaging.boxes import Box


def in_reading_order(outlines: Iterable[Outline]) -> list[Outline]:
    """Sort outlines by rows from the top and then from the left, allowing for uneven rows."""
    rows: list[list[Outline]] = []
    for outline in sorted(
        outlines, key=lambda each: (each.box.top + each.box.bottom, each.box.left)
    ):
        if rows and _belongs_to(outline.box, [each.box for each in rows[-1]]):
            rows[-1].append(outline)
        else:
            rows.append([outline])
    return [each for row in rows for each in sorted(row, key=lambda o: o.box.left + o.box.right)]


def _belongs_to(box: Box, row: list[Box]) -> bool:
    """Whether a box is level with some leaf of the row, and under none."""
    return any(_level(box, each) for each in row) and not any(_stacked(box, each) for each in row)


def _level(first: Box, second: Box) -> bool:
    return first.within(second).height > min(first.height, second.height) / 2


def _stacked(first: Box, second: Box) -> bool:
    """Whether one lies above the other. Tilted blades have boxes that overlap both ways."""
    across = abs(first.left + first.right - second.left - second.right)
    down = abs(first.top + first.bottom - second.top - second.bottom)
    across_share = across / (first.width + second.width)
    return across_share < 0.5 and down / (first.height + second.height) > across_share
