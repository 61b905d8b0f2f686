"""The linear correction that `teach lesions` fits on top of the segmenter's output.

It is linear in the network's log-odds, each pixel's colour and the network's own features, and
its result is added to those log-odds.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging.pixels import Plane
from leafscope.models.bundle import Bundle
from leafscope.severity.scores import LeafScores

CORRECTION_FILE = "correction.npz"
FIRST_FEATURE = 10
"""Where the network's features start among the terms of `pixel_features`."""
_SUREST = 8.0


@dataclass(frozen=True)
class Correction:
    """A taught correction, with one weight for each plane of `pixel_features`."""

    weights: NDArray[np.float32]

    @classmethod
    def of(cls, bundle: Bundle) -> Self | None:
        """Load a bundle's correction, or return None if it was never taught."""
        if CORRECTION_FILE not in bundle.manifest.checksums:
            return None
        with np.load(bundle.file(CORRECTION_FILE)) as stored:
            return cls(stored["weights"])

    def save(self, folder: Path) -> None:
        """Write the weights into a bundle's folder."""
        np.savez(folder / CORRECTION_FILE, weights=self.weights)

    def log_odds(self, terms: NDArray[np.float32]) -> Plane:
        """Compute the corrected log-odds for lesion from the planes of `pixel_features`."""
        return np.asarray(terms[1] + np.einsum("t,t...->...", self.weights, terms), np.float32)


def pixel_features(scores: LeafScores) -> NDArray[np.float32]:
    """Compute the correction's inputs for each pixel, shaped (features, height, width).

    They are a constant, the lesion log-odds, eight colour features, and the network's own features.
    """
    light, a, b = cv2.split(cv2.cvtColor(scores.pixels / np.float32(255), cv2.COLOR_RGB2Lab))
    chroma, greenness = np.hypot(a, b), -a / (np.hypot(a, b) + 5)
    colours = [light / 10, a / 5, chroma / 10, greenness * 5]
    # Leaves differ in their own green, which is that of the third that looks healthiest.
    on_blade = scores.log_odds[scores.blade > 0]
    healthiest = (scores.blade > 0) & (scores.log_odds <= np.quantile(on_blade[::5], 1 / 3))
    relative = [plane - np.median(plane[healthiest][::5]) for plane in colours]
    log_odds = np.clip(scores.log_odds, -_SUREST, _SUREST)
    return np.array([np.ones_like(light), log_odds, *colours, *relative, *scores.features()], "f4")
