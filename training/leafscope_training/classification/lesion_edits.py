"""Moves lesions between leaves, to make training examples that differ only in their disease.

A collection often has its own camera and variety for each label, so a network can learn the label
from the leaf's green or its shape. A spotted leaf that is painted healthy, and a healthy leaf that
is given another's spots, leave the lesions as the only evidence.
"""

import cv2
import numpy as np
from numpy.random import Generator

from leafscope.classification.views import levelled
from leafscope.domain.labels import condition_of
from leafscope.domain.leaves import Leaf
from leafscope.imaging import resize
from leafscope.imaging.pixels import Mask, Pixels
from leafscope_training.classification.leaf_traits import (
    fills_the_frame,
    grown,
    lesions_by_colour,
    median_colour,
    shrunk,
    vein_angle,
)
from leafscope_training.synthesis.effects import blend, noise

_SPOTS = "blast blight black_rot canker helopeltis measles pestalotiopsis phoma rust scab scorch"
_SPOT_WORDS = (*_SPOTS.split(), "sigatoka", "spot")
_HALO = 0.022
"""How far beyond a lesion the leaf is repainted, as a share of the root of the leaf's area."""
_LEAST_LESIONED, _MOST_REPAINTED = 0.002, 0.62


def causes_spots(label: str) -> bool:
    """Whether the disease's name says that it leaves the tissue between its lesions healthy."""
    return any(word in condition_of(label) for word in _SPOT_WORDS)


def healed(leaf: Leaf, rng: Generator) -> Leaf | None:
    """Paint out all the lesions, unless none is found or too little healthy tissue is left."""
    patches = _lesion_patches(leaf)
    return None if patches is None else Leaf(_repainted(leaf, patches, patches, rng), leaf.mask)


def partly_healed(leaf: Leaf, rng: Generator) -> Leaf | None:
    """Paint out some of the lesions, so that the paint itself is no sign of health."""
    if (patches := _lesion_patches(leaf)) is None:
        return None
    chosen = patches & (noise(rng, patches.shape, 5, 5) > rng.uniform(-0.5, 0.5))
    lesions = lesions_by_colour(leaf)
    if lesions[chosen == 0].sum() < max(0.3 * lesions.sum(), 2 * _LEAST_LESIONED * leaf.mask.sum()):
        return None
    return Leaf(_repainted(leaf, chosen, patches, rng), leaf.mask)


def grafted(donor: Leaf, host: Leaf, rng: Generator) -> Leaf | None:
    """Copy the donor's lesions to the same places on the host, if the two have a like shape."""
    donor, host = (
        levelled(x, vein_angle(x) if fills_the_frame(x) else None) for x in (donor, host)
    )
    stretch = np.divide(*donor.mask.shape) / np.divide(*host.mask.shape)
    if not 0.5 < stretch < 2 or (patches := _lesion_patches(donor)) is None:
        return None
    size = host.mask.shape[::-1]
    inner = (patches & shrunk(donor.mask, 2)).astype(np.float32)
    opacity = np.asarray(cv2.resize(cv2.blur(inner, (5, 5)), size), np.float32)
    if opacity[host.mask > 0].sum() <= 0.6 * opacity.sum():
        return None
    bare = Leaf(_repainted(donor, patches, patches, rng), donor.mask)
    exposure = np.mean((median_colour(host) + 10) / (median_colour(bare) + 10))
    spotted, plain = (resize(x.pixels, *size).astype(np.float32) for x in (donor, bare))
    # A faint halo is added to the host's own green, and a lesion's core replaces it.
    faintness = np.exp(-np.square(spotted - plain).sum(axis=-1, keepdims=True) / 1500)
    copied = spotted * exposure + faintness * (host.pixels - plain * exposure)
    return Leaf(blend(copied.clip(0, 255).astype(np.uint8), host.pixels, opacity), host.mask)


def _lesion_patches(leaf: Leaf) -> Mask | None:
    """The lesions with their halos, unless there are too few or too many to repaint."""
    lesions, area = lesions_by_colour(leaf), leaf.mask.sum()
    patches = grown(lesions, max(2, round(_HALO * np.sqrt(area))))
    if (
        lesions.sum() < _LEAST_LESIONED * area
        or (patches & leaf.mask).sum() > _MOST_REPAINTED * area
    ):
        return None
    return patches


def _repainted(leaf: Leaf, chosen: Mask, patches: Mask, rng: Generator) -> Pixels:
    """Inpaint `chosen` with the nearby healthy colour, and texture from along the veins."""
    pixels, side = leaf.pixels.astype(np.float32), np.sqrt(leaf.mask.sum())
    healthy = (shrunk(leaf.mask, 2) & (1 - patches)).astype(np.float32)[..., None]
    weighted, sums = np.dstack([pixels * healthy, healthy]), np.zeros(1, np.float32)
    for reach, weight in ((0.02, 1), (0.08, 0.05), (0.4, 0.002)):
        box = (int(side * reach) * 2 + 1,) * 2
        sums = sums + weight * cv2.blur(cv2.blur(weighted, box), box)
    paint = sums[..., :3] / (sums[..., 3:] + 1e-7)
    texture, untextured = (pixels - paint) * healthy, np.ones_like(healthy)
    for angle in rng.normal(np.radians(vein_angle(leaf)), 0.15, 5):
        distance = side * rng.uniform(0.08, 0.35) * rng.choice([-1, 1])
        shift = int(distance * np.sin(angle)), int(distance * np.cos(angle))
        paint += np.roll(texture, shift, (0, 1)) * untextured
        untextured *= 1 - np.roll(healthy, shift, (0, 1))
    opacity = np.asarray(cv2.blur(chosen.astype(np.float32), (3, 3)), np.float32)
    return blend(paint.clip(0, 255).astype(np.uint8), leaf.pixels, opacity)
