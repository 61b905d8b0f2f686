"""Maps the parts of a picture that a classifier relies on, by hiding one patch at a time.

The 14-DCNN paper hides each patch in the picture, and runs the network over a hundred times. A
network that pools patches by attention can instead leave each out of the pooling, in one run.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np

from leafscope.classification.familiarity import unit_length
from leafscope.execution.parallel import map_with_help
from leafscope.imaging import Pixels
from leafscope.imaging.encoding import jpeg
from leafscope.models.runtime import Floats

_Outputs = dict[str, Floats]

WITHOUT_PATCH = "features_without_patch"
"""The output that holds, for each patch in turn, the features if attention ignored that patch."""
# The paper's patch and stride are for 128 pixels; other input sizes keep the proportions.
_SIDE, _PATCH, _STRIDE = 128, 30, 10
_STARTS = np.minimum(np.arange(0, _SIDE - _PATCH + _STRIDE, _STRIDE), _SIDE - _PATCH)
_HEAT_COLOUR = (255, 220, 0)


@dataclass(frozen=True)
class PatchEffects:
    """How much the classifier's output changes as each patch of a square grid is hidden."""

    log_odds_drops: Floats
    """The fall in the label's log-odds. For a sure answer it is mostly noise."""
    feature_changes: Floats
    """The cosine distance between the features with and without the patch."""
    heat: Floats
    """A square heat map of the feature changes, on any scale."""


def by_occlusion(image: Floats, run: Callable[[Floats], _Outputs], label: int) -> PatchEffects:
    """Hide each of 11 x 11 overlapping patches in the picture, and run the network again."""
    spans = _spans(len(image))

    def run_row(vertical: slice) -> _Outputs:
        batch = np.repeat(image[None], len(spans), axis=0)
        for copy, horizontal in zip(batch, spans, strict=True):
            # A grey square would itself look like a lesion; the patch's own median does not.
            copy[vertical, horizontal] = np.median(image[vertical, horizontal], axis=(0, 1))
        return run(batch)

    rows = map_with_help(run_row, spans)
    hidden = {key: np.concatenate([row[key] for row in rows]) for key in ("logits", "features")}
    drops, changes = _losses(run(image[None]), hidden, label)
    total, count = np.zeros((2, _SIDE, _SIDE), np.float32)
    places = _spans(_SIDE)
    for (row, column), change in np.ndenumerate(changes):
        total[places[row], places[column]] += change
        count[places[row], places[column]] += 1
    return PatchEffects(drops, changes, total / count)


def by_attention(
    outputs: _Outputs, logits_of: Callable[[Floats], Floats], label: int
) -> PatchEffects:
    """Read the effect of each patch from one run of a network that gives `WITHOUT_PATCH`."""
    (features,) = outputs[WITHOUT_PATCH]
    drops, changes = _losses(outputs, {"logits": logits_of(features), "features": features}, label)
    # A small turn's cosine distance is its square, which would leave all but one patch dark.
    heat = cv2.resize(np.sqrt(changes.clip(0)), (_SIDE, _SIDE))
    return PatchEffects(drops, changes, np.asarray(heat, np.float32))


def overlay_jpeg(pixels: Pixels, heat: Floats) -> bytes:
    """Draw the photo dimmed where it does not matter, and outlined where it matters most."""
    smooth = cv2.GaussianBlur(heat, (0, 0), 3)
    share = cv2.resize(np.clip(smooth / max(float(smooth.max()), 1e-4), 0, 1), pixels.shape[1::-1])
    light = cv2.merge([0.35 + 0.65 * share] * 3)
    picture = np.asarray(cv2.multiply(pixels, light, dtype=cv2.CV_8U), np.uint8)
    outlines, _ = cv2.findContours(
        (share > 0.6).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE
    )
    cv2.drawContours(picture, outlines, -1, _HEAT_COLOUR, 1 + max(share.shape) // 400)
    return jpeg(picture)


def _losses(whole: _Outputs, hidden: _Outputs, label: int) -> tuple[Floats, Floats]:
    """The square grids of falls in log-odds and of feature changes, from a row for each patch."""

    def log_odds(logits: Floats) -> Floats:
        return np.asarray(logits[:, label] - np.logaddexp.reduce(np.delete(logits, label, 1), 1))

    drops = log_odds(whole["logits"]) - log_odds(hidden["logits"])
    changes = 1 - unit_length(hidden["features"]) @ unit_length(whole["features"][0])
    side = math.isqrt(len(drops))
    return drops.reshape(side, side), changes.reshape(side, side)


def _spans(size: int) -> list[slice]:
    return [slice(start * size // _SIDE, (start + _PATCH) * size // _SIDE) for start in _STARTS]
