"""Reads the manifest of the severity dataset: photos with masks, percentages or grades."""

from dataclasses import dataclass
from pathlib import Path

from leafscope.storage.tables import read_table


@dataclass(frozen=True)
class RatedPhoto:
    """A photo with its ground truth for severity: a mask, a percentage or a grade."""

    path: Path
    mask: Path | None
    group: str
    percent: float | None
    grade: str


def rated_photos(data: Path, split: str) -> list[RatedPhoto]:
    """Read one split of `data/severity/manifest.csv`."""
    folder = data / "severity"
    return [
        RatedPhoto(
            folder / row.need("path"),
            folder / row.get("mask") if row.get("mask") else None,
            row.need("set"),
            row.percent("percent") if row.get("percent") else None,
            row.get("grade").lower(),
        )
        for row in read_table(folder / "manifest.csv", ("path", "set", "split"))
        if row.get("split").lower() == split
    ]
