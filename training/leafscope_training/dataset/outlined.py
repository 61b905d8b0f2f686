"""Reads the manifest of field photos with leaf outlines, which train the finder."""

from dataclasses import dataclass
from pathlib import Path

from leafscope.storage.tables import read_table


@dataclass(frozen=True)
class OutlinedPhoto:
    """A photo and its mask, in which each outlined leaf has a number and all else is zero."""

    path: Path
    mask: Path


def outlined_photos(data: Path, split: str) -> list[OutlinedPhoto]:
    """Read one split of `data/leaves/manifest.csv`."""
    folder = data / "leaves"
    return [
        OutlinedPhoto(folder / row.need("path"), folder / row.need("mask"))
        for row in read_table(folder / "manifest.csv", ("path", "mask", "split"))
        if row.get("split").lower() == split
    ]
