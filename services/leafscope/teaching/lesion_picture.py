"""Draws the before-and-after picture that `teach lesions` saves."""

from collections.abc import Sequence

import cv2
import numpy as np

from leafscope.domain.tissues import Tissue
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.pixels import Mask, Pixels, resize
from leafscope.severity.scores import LeafScores
from leafscope.teaching.lesion_checking import SampleResult
from leafscope.teaching.marked_leaves import Sample

_WIDTH, _CAPTION_HEIGHT = 400, 26
_MOST_ROWS = 12
_PINK = (255, 0, 200)


def before_and_after(rows: Sequence[tuple[Sample, SampleResult, SampleResult]]) -> bytes:
    """Draw a JPEG with a row for each sample: its first leaf, and its lesions before and after."""
    pictures = []
    for number, (sample, before, after) in enumerate(rows[:_MOST_ROWS], start=1):
        scores = sample.leaves[0].scores
        given = "marked" if sample.percent is None else f"rated {sample.percent:.1f}%"
        panels = [
            _panel(scores, np.zeros_like(scores.blade), f"{number}: {given}"),
            _panel(scores, before.tissues[0], f"before: {before.percent:.1f}%"),
            _panel(scores, after.tissues[0], f"taught: {after.percent:.1f}%"),
        ]
        pictures.append(np.hstack(panels))
    return jpeg(np.vstack(pictures))


def _panel(scores: LeafScores, tissues: Mask, caption: str) -> Pixels:
    tinted, lesions = scores.pixels.copy(), tissues >= Tissue.DEAD
    tinted[lesions] = 0.5 * tinted[lesions] + 0.5 * np.array(_PINK)
    length, breadth = scores.region.sides
    picture = resize(tinted, _WIDTH, max(round(_WIDTH * breadth / length), 1))
    strip = np.full((_CAPTION_HEIGHT, _WIDTH, 3), 255, np.uint8)
    cv2.putText(strip, caption, (4, 19), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (0, 0, 0), 1, cv2.LINE_AA)
    return np.vstack([strip, picture])
