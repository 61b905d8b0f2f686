"""Runs the finder's network on a picture, or on a part of it."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from leafscope.imaging.pixels import Pixels, Plane, resize
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.manifest import Pass
from leafscope.models.runtime import Floats

OUTPUTS = ("leaf", "border", "field", "foliage")
"""The names of the network's output maps, in order. `FinderOutput` says what they mean."""


@dataclass(frozen=True)
class FinderOutput:
    """The probabilities that the network gives for one picture."""

    leaf: Plane
    """For each pixel, that it is on a leaf; in a field photo, on one of the main leaves."""
    border: Plane
    """For each pixel, that it lies where two leaves meet."""
    field: float
    """That the picture was taken among plants, and not on a plain background."""
    foliage: float
    """That it shows any leaves at all."""


@dataclass(frozen=True)
class FinderNetwork:
    """The finder's network, which takes a picture of any size."""

    runtime: LiteRTRuntime
    spec: Pass

    def predict(self, pixels: Pixels) -> FinderOutput:
        """Run the network, and return probability maps of the picture's size."""
        # The encoder gets exactly the classifier's view of a frame, so that they can share a run.
        encoder = self.spec.encoder
        encoded = _batch_of(pixels, encoder.input_size) if encoder else None
        inputs = _batch_of(pixels, self.spec.input_size)
        logits = self.runtime.run(self.spec.name, inputs, encoded)["logits"]
        leaf, border, field, foliage = cv2.split(0.5 + 0.5 * np.tanh(logits[0] / 2))
        size = pixels.shape[1::-1]
        return FinderOutput(
            np.asarray(cv2.resize(leaf, size), np.float32),
            np.asarray(cv2.resize(border, size), np.float32),
            float(field[0, 0]),
            float(foliage[0, 0]),
        )

    def average_with_mirror(self, pixels: Pixels, first: FinderOutput) -> FinderOutput:
        """Average an output with that for the mirrored picture, as test-time augmentation."""
        second = self.predict(np.ascontiguousarray(pixels[:, ::-1]))
        leaf, border = first.leaf + second.leaf[:, ::-1], first.border + second.border[:, ::-1]
        return replace(first, leaf=leaf / 2, border=border / 2)


def _batch_of(pixels: Pixels, size: int) -> Floats:
    return resize(pixels, size, size)[None].astype(np.float32)
