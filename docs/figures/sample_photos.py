"""Draws the synthetic photos in examples/photos, and the one that the tests and the image use.

Only leaf.jpg depends on the classifier. It is picked for its high probability, so it is no
evidence of accuracy.
"""

import numpy as np
from PIL import Image

from docs.figures.drawn_leaves import draw, lit_leaf, mix
from docs.figures.places import IMAGES, PHOTOS
from leafscope.client import Client, Outcome
from leafscope.imaging import Pixels, resize
from leafscope.imaging.encoding import jpeg

TESTS_SEED = 30
SPOTTINESS = (0.08, 0.15, 0.3, 0.5, 0.8, 1.3)
SHEET_DPI = 150
CANDIDATES = 300


def sheet() -> Pixels:
    """Six leaves on white paper, from nearly healthy to badly spotted."""
    cells = []
    for seed, spottiness in enumerate(SPOTTINESS):
        tissue, coverage = lit_leaf(np.random.default_rng(seed), spottiness)
        cell = mix(np.full_like(tissue, 244), tissue, coverage).clip(0, 255).astype(np.uint8)
        cells.append(resize(cell, 480, 480))
    return np.vstack([np.hstack(cells[:3]), np.hstack(cells[3:])])


def clearest_leaf() -> bytes:
    """The first drawing that is answered as diseased and measured, or else the likeliest one."""
    client, candidates = Client(), []
    for seed in range(CANDIDATES):
        result = client.diagnose(photo := jpeg(draw(seed)))
        if result.HasField("severity"):
            if result.outcome == Outcome.OUTCOME_DISEASED:
                return photo
            candidates.append((result.predictions[0].probability, photo))
    return max(candidates)[1]


def main() -> None:
    (IMAGES / "synthetic-leaf.jpg").write_bytes(jpeg(draw(TESTS_SEED)))
    (PHOTOS / "leaf.jpg").write_bytes(clearest_leaf())
    Image.fromarray(sheet()).save(PHOTOS / "sheet.jpg", quality=88, dpi=(SHEET_DPI, SHEET_DPI))


if __name__ == "__main__":
    main()
