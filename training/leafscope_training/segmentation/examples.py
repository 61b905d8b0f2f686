"""Makes the segmenter's training and validation examples: tiles of leaves, cut as in serving."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from leafscope.imaging import read
from leafscope.imaging.pixels import Mask, Pixels
from leafscope.severity.brightness import with_leaf_brightness
from leafscope.severity.tiling import RotatedBox, TileLayout
from leafscope_training.segmentation import lighting
from leafscope_training.segmentation.labelling import read_labelled
from leafscope_training.segmentation.labels import ANY_LESION, BACKGROUND, is_leaf, within
from leafscope_training.segmentation.published import published_labels
from leafscope_training.segmentation.sources import Kind, TrainingPhoto
from leafscope_training.segmentation.symptoms import add_lesions
from leafscope_training.synthesis import scenes
from leafscope_training.synthesis.effects import smooth_noise

LEAF_BRIGHTNESS = 135
"""The green level that a leaf is brought to, in training and so in serving too."""

# Each kind's share of an epoch. Within a kind, a crop's share grows as the root of its photos.
_SHARES = {
    Kind.MASKED: 0.23,
    Kind.OUTLINED: 0.07,
    Kind.HEALTHY: 0.37,
    Kind.DISEASED: 0.23,
    Kind.MILDEWED: 0.035,
    Kind.FOLIAGE: 0.065,
}
_DRAWS_A_PHOTO, _DRAWS_A_MASK = 0.9, 8
"""An epoch has as many examples as the greater of these gives."""
_LESION_CHANCES = {Kind.HEALTHY: 0.6, Kind.FOLIAGE: 0.2}
_TILE_CHANCE = 0.4
_GLOSS_CHANCE = 0.07
_FLAT_CHANCE = 0.04
_BACKGROUND_CHANCE = 0.45
_STRIP_CHANCE, _HOLE_CHANCE = 0.3, 0.25
"""Among the leaves that get a new background."""
_SHADOW_CHANCE = 0.15
_ON_LESION_CHANCE = 0.25


class TrainingTiles:
    """Random training tiles of leaves, with synthetic symptoms, backgrounds and lighting.

    Each has a partial label for every pixel (see `labels.py`). With `crop`, a random square of that
    size is cut from each tile.
    """

    varies = True

    def __init__(
        self,
        sources: list[TrainingPhoto],
        non_leaves: Sequence[Path],
        size: int,
        crop: int | None = None,
    ) -> None:
        self._sources, self._non_leaves = _balanced(sources), non_leaves
        self._size, self._crop = size, crop

    def __len__(self) -> int:
        return len(self._sources)

    def draw(self, index: int, rng: np.random.Generator) -> tuple[Pixels, Mask]:
        """Make one augmented tile and its labels."""
        while (labelled := read_labelled(source := self._sources[index])) is None:
            index = (index + 1) % len(self)
        pixels, labels = _random_tile(rng, *labelled, self._size)

        if source.kind is Kind.HEALTHY and rng.random() < _FLAT_CHANCE:
            pixels = _flattened(pixels, is_leaf(labels))
        elif source.kind is Kind.HEALTHY and rng.random() < _GLOSS_CHANCE:
            pixels = lighting.gloss(rng, pixels, is_leaf(labels))
        if rng.random() < _LESION_CHANCES.get(source.kind, 0):
            pixels, labels = add_lesions(rng, pixels, labels)
        if source.kind not in (Kind.OUTLINED, Kind.FOLIAGE) and rng.random() < _BACKGROUND_CHANCE:
            pixels, labels = self._on_new_background(rng, pixels, labels)
        if rng.random() < _SHADOW_CHANCE:
            pixels = lighting.cast_shadow(rng, pixels)
        pixels = with_leaf_brightness(pixels, is_leaf(labels), LEAF_BRIGHTNESS)
        pixels = lighting.refocus(rng, lighting.recolour(rng, pixels, strength=0.8))
        if self._crop is None:
            return pixels, labels
        window = random_window(rng, labels, self._crop, step=1)
        return pixels[window], labels[window]

    def _on_new_background(
        self, rng: np.random.Generator, pixels: Pixels, labels: Mask
    ) -> tuple[Pixels, Mask]:
        size, leaf = self._size, is_leaf(labels)
        if rng.random() < _STRIP_CHANCE and leaf.mean() > 0.35:
            leaf = leaf & _strips(rng, size)
        # A hole that showed soil or a hand could not be told from a lesion.
        if rng.random() < _HOLE_CHANCE:
            leaf = leaf & (smooth_noise(rng, size, rng.uniform(8, 35)) < rng.uniform(1.3, 2))
            background = _plain_background(rng, size)
        else:
            chosen = rng.permutation(len(self._non_leaves))[:1]
            background = scenes.background(
                rng, size, size, [read(self._non_leaves[i]) for i in chosen]
            )
        if rng.random() < 0.4:
            background = lighting.drop_shadow(rng, background, leaf)
        return scenes.paste(pixels, leaf, background), np.where(leaf > 0, labels, BACKGROUND)


class ValidationTiles:
    """One tile, with no augmentation, of each leaf that has a published mask."""

    varies = False

    def __init__(self, sources: list[TrainingPhoto], size: int) -> None:
        self._sources = [source for source in sources if source.kind is Kind.MASKED]
        self._size = size

    def __len__(self) -> int:
        return len(self._sources)

    def draw(self, index: int, rng: np.random.Generator) -> tuple[Pixels, Mask]:
        """Make one tile and its labels."""
        source = self._sources[index]
        assert source.mask is not None
        pixels = read(source.path)
        labels = published_labels(source.mask, pixels.shape)
        region = _region_of(labels)
        tiles = _tiles(pixels, labels, region, TileLayout.fitting(self._size, 1, *region.sides))
        pixels, labels = (each[0] for each in tiles)
        return with_leaf_brightness(pixels, is_leaf(labels), LEAF_BRIGHTNESS), labels


def random_window(
    rng: np.random.Generator, labels: Mask, side: int, step: int
) -> tuple[slice, slice]:
    """Pick a random square around a point of the leaf or a lesion, aligned to a grid of `step`."""
    coarse = labels[::4, ::4]
    points = np.argwhere(within(coarse, ANY_LESION))
    if not len(points) or rng.random() > _ON_LESION_CHANCE:
        points = np.argwhere(coarse != BACKGROUND)
    centre = 4 * points[rng.integers(len(points))] if len(points) else np.zeros(2)
    corner = np.clip(centre - side / 2 + rng.normal(0, side / 6, 2), 0, len(labels) - side)
    top, left = (np.round(corner / step).astype(int) * step).tolist()
    return slice(top, top + side), slice(left, left + side)


def _balanced(sources: list[TrainingPhoto]) -> list[TrainingPhoto]:
    """Repeat and thin out the photos, so that a pass over them holds each kind's share."""
    counts = Counter((source.kind, source.crop) for source in sources)
    roots = {kind: sum(n**0.5 for (k, _), n in counts.items() if k is kind) for kind in Kind}
    weights = [_SHARES[s.kind] / roots[s.kind] / counts[s.kind, s.crop] ** 0.5 for s in sources]
    masks = sum(source.kind is Kind.MASKED for source in sources)
    draws = max(_DRAWS_A_PHOTO * len(sources), _DRAWS_A_MASK * masks)
    ends = np.round(np.cumsum(weights) / sum(weights) * draws).astype(int)
    repeats = np.diff(ends, prepend=0)
    return [source for source, n in zip(sources, repeats, strict=True) for _ in range(n)]


def _region_of(labels: Mask) -> RotatedBox:
    leaf = is_leaf(labels)
    return RotatedBox.around(leaf if leaf.any() else np.ones_like(leaf))


def _tiles(
    pixels: Pixels, labels: Mask, region: RotatedBox, layout: TileLayout
) -> tuple[Pixels, Mask]:
    band_labels = region.mask_in(labels, layout, cv2.BORDER_REFLECT)
    return layout.cut(region.pixels_in(pixels, layout)), layout.cut(band_labels)


def _random_tile(
    rng: np.random.Generator, pixels: Pixels, labels: Mask, size: int
) -> tuple[Pixels, Mask]:
    """One of the tiles that serving could cut, with the leaf a little rotated and resized."""
    region = _region_of(labels)
    length, breadth = region.sides
    centre = region.corners[1:].mean(axis=0)
    angle = rng.uniform(0, 360) if length < 1.5 * breadth and rng.random() < 0.4 else 0
    turn = cv2.getRotationMatrix2D((0, 0), angle, np.exp(rng.normal(0.02, 0.08)))[:, :2]
    region = RotatedBox((region.corners - centre) @ turn + centre)

    layout = TileLayout.fitting(size, 2, length, breadth)
    if rng.random() < _TILE_CHANCE:  # As if the photo had more detail than it has.
        zoom = rng.uniform(1.3, 2.3)
        layout = TileLayout.fitting(size, 4, zoom * length, zoom * breadth)
    all_pixels, all_labels = _tiles(pixels, labels, region, layout)
    chosen = rng.integers(len(all_pixels))
    return all_pixels[chosen], all_labels[chosen]


def _flattened(pixels: Pixels, leaf: Mask) -> Pixels:
    """Give a leaf one colour all over, as an overexposed or much compressed photo does."""
    colour = np.array(cv2.mean(pixels, leaf)[:3]).astype(np.uint8)
    return np.where(leaf[..., np.newaxis] > 0, colour, pixels)


def _plain_background(rng: np.random.Generator, size: int) -> Pixels:
    paper = np.full(3, rng.uniform(140, 255)) + rng.normal(0, 5, 3) + (0, -4, 4)
    colours = (paper, paper, paper, (20, 50, rng.uniform(150, 255)), (0, 0, 0))
    return np.full((size, size, 3), np.clip(colours[rng.integers(5)], 0, 255), np.uint8)


def _strips(rng: np.random.Generator, size: int) -> Mask:
    """Tapering bands, which cut a broad leaf into the stacked blades of a grass."""
    rows, columns = np.ogrid[:size, :size]
    pitch = size / rng.integers(2, 7)
    across = rows + columns * rng.normal(0, 0.04) + rng.uniform(0, size)
    width = pitch * rng.uniform(0.5, 0.8) * (1 - columns / size * rng.random() / 2)
    return np.asarray(across % pitch < width, np.uint8)
