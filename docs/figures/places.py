"""The folders that the figure scripts read and write."""

from pathlib import Path

ROOT = Path(__file__).parents[2]
IMAGES = ROOT / "docs" / "images"
PHOTOS = ROOT / "examples" / "photos"
