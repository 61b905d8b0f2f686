"""Paint synthetic lesions on healthy leaves, which gives exact labels on every crop."""

import cv2
import numpy as np
from numpy.typing import NDArray

from leafscope.imaging import Pixels
from leafscope.severity.leaves import HEALTHY, LESION, Mask

_YELLOW, _STRAW, _TAN = (205, 190, 60), (210, 190, 125), (175, 135, 85)
_ORANGE, _RUST, _BROWN = (210, 135, 35), (155, 85, 40), (105, 70, 40)
_PURPLE, _BLACK, _GREY, _POWDER = (100, 45, 50), (45, 35, 28), (160, 150, 135), (215, 218, 210)
_CHLOROSIS = (170, 175, 70)

# The colours of a lesion from its margin to its centre.
_SYMPTOMS = np.array(
    [
        (_YELLOW, _TAN, _BROWN),
        (_YELLOW, _BROWN, _GREY),
        (_YELLOW, _BROWN, _BLACK),
        (_YELLOW, _ORANGE, _RUST),
        (_YELLOW, _YELLOW, _TAN),
        (_YELLOW, _STRAW, _TAN),
        (_ORANGE, _RUST, _RUST),
        (_RUST, _BROWN, _BROWN),
        (_TAN, _STRAW, _STRAW),
        (_TAN, _BROWN, _BLACK),
        (_BROWN, _TAN, _STRAW),
        (_BROWN, _GREY, _GREY),
        (_BROWN, _BLACK, _BLACK),
        (_BLACK, _BLACK, _BLACK),
        (_CHLOROSIS, _CHLOROSIS, _YELLOW),
        (_CHLOROSIS, _YELLOW, _ORANGE),
        (_CHLOROSIS, _YELLOW, _BROWN),
        (_PURPLE, _PURPLE, _TAN),
        (_POWDER, _POWDER, _POWDER),
    ],
    np.float32,
)
_LEVELS = np.arange(256)
_MARGIN_LEVEL = 64


def add_lesions(rng: np.random.Generator, pixels: Pixels, labels: Mask) -> tuple[Pixels, Mask]:
    """Paint one symptom, from pustules to blight, over the pixels labelled healthy."""
    healthy = (labels == HEALTHY).astype(np.uint8)
    if not healthy.any():
        return pixels, labels
    depth = _depth(rng, healthy)
    softness = rng.uniform(4, 45)
    opacity = np.clip((_LEVELS - _MARGIN_LEVEL) / (2 * softness) + 0.5, 0, 1) * rng.uniform(0.75, 1)
    alpha = opacity.astype(np.float32)[depth] * healthy

    # The leaf's veins and light show through a lesion.
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY).astype(np.float32) + 20
    mean_grey = cv2.mean(grey, healthy)[0]
    light = (grey / mean_grey) ** rng.uniform(0.4, 1) * (mean_grey / 140) ** 0.5
    light *= 1 + rng.uniform(0.02, 0.15) * _noise(rng, len(labels), rng.uniform(1.5, 5))
    colours = cv2.LUT(cv2.merge([depth] * 3), _colour_ramp(rng))
    lesions = cv2.multiply(colours, cv2.merge([light] * 3), dtype=cv2.CV_8U)

    painted = np.asarray(cv2.blendLinear(lesions, pixels, alpha, 1 - alpha), np.uint8)
    return painted, np.where((depth >= _MARGIN_LEVEL) & (healthy > 0), np.uint8(LESION), labels)


def _depth(rng: np.random.Generator, leaf: Mask) -> Mask:
    """How deep in a lesion each pixel lies: `_MARGIN_LEVEL` at the margin, 255 at the centre."""
    size = len(leaf)
    grain = np.exp(rng.uniform(np.log(2.5), np.log(45)))
    stretch = rng.uniform(1.5, 5) if rng.random() < 0.35 else 1
    field = _noise(rng, size, grain, stretch)
    field += rng.uniform(0.1, 0.35) * _noise(rng, size, max(grain / 3.5, 1.5))
    field += rng.uniform(0, 0.7) * _noise(rng, size, 60)
    if rng.random() < 0.25:  # Blights often start at the leaf's edge.
        field += 3 * leaf * (1 - cv2.blur(leaf.astype(np.float32), (31, 31)))
    share = 0.01 + 0.7 * rng.random() ** 2.5
    margin = np.quantile(field[::3, ::3], 1 - share)
    depth = (field - margin) * rng.uniform(110, 260) + _MARGIN_LEVEL
    return np.asarray(np.clip(depth, 0, 255), np.uint8)


def _noise(
    rng: np.random.Generator, size: int, grain: float, stretch: float = 1
) -> NDArray[np.float32]:
    """Smooth noise with blobs about `grain` pixels across, and `stretch` times as long."""
    cells = (int(size / grain) + 2, int(size / grain / stretch) + 2)
    coarse = rng.standard_normal(cells if rng.random() < 0.7 else cells[::-1], np.float32)
    return np.asarray(cv2.resize(coarse, (size, size), interpolation=cv2.INTER_CUBIC), np.float32)


def _colour_ramp(rng: np.random.Generator) -> Pixels:
    colours = _SYMPTOMS[rng.integers(len(_SYMPTOMS))] * rng.uniform(0.8, 1.2, (3, 1))
    colours += rng.normal(0, 6, (3, 3))
    stops = (_MARGIN_LEVEL + 10, rng.uniform(100, 190), 255)
    ramp = np.stack([np.interp(_LEVELS, stops, channel) for channel in colours.T], axis=-1)
    return np.asarray(np.clip(ramp, 0, 255), np.uint8)[np.newaxis]
