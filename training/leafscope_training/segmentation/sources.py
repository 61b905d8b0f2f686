"""List the photos that the segmenter learns from, and read each with a label for every pixel."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from pathlib import Path

import numpy as np
from PIL import Image

from leafscope.domain.labels import HEALTHY as HEALTHY_CONDITION
from leafscope.domain.labels import NO_LEAF, condition_of, crop_of
from leafscope.errors import SetupError
from leafscope.imaging import read
from leafscope.imaging.pixels import Mask, Pixels, shrink_to
from leafscope.severity.blades import stalk_of
from leafscope.severity.tiling import resize_mask
from leafscope.storage.tables import read_table
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.segmentation import colour_rules
from leafscope_training.segmentation.labels import (
    ANY_LEAF,
    BACKGROUND,
    FROM_PUBLISHED,
    HEALTHY,
    LESION,
    NOT_LESION,
    UNKNOWN,
    grown,
    is_leaf,
    within,
)
from leafscope_training.synthesis.scenes import leaf_mask_by_colour

_LONGEST_SIDE = 768
_MILDEW = "powdery_mildew"
# The colour rules would label the symptoms of these as healthy.
_FAINT_CONDITIONS = (
    "greening",
    "hispa",
    "mosaic",
    "mosaic_virus",
    "scab",
    "spider_mite",
    "yellow_leaf_curl_virus",
)


class Kind(Enum):
    """Where a photo's labels come from."""

    MASKED = auto()
    """A published mask of the leaf and its lesions."""
    OUTLINED = auto()
    """Published outlines of the lesions alone, which are coarse."""
    HEALTHY = auto()
    DISEASED = auto()
    MILDEWED = auto()
    FOLIAGE = auto()
    """Healthy plants in the field, with no outline of any leaf."""


@dataclass(frozen=True)
class Source:
    """A photo that has labels, or for which rules can make some."""

    kind: Kind
    crop: str
    path: Path
    mask: Path | None = None
    """The published mask or, for the other kinds, the outlines of its leaves."""
    in_field: bool = False


def list_sources(data: Path, split: str) -> list[Source]:
    """The photos of `data/severity` that have masks, and those of `data/photos` that rules suit."""
    masked = [
        Source(Kind.OUTLINED if _lacks_leaf(mask) else Kind.MASKED, each.group, each.path, mask)
        for each in rated_photos(data, split)
        if (mask := each.mask)
    ]
    crops = {source.crop for source in masked if source.kind is Kind.MASKED}
    unmasked = _unmasked(_photos(data, split), _field_outlines(data))
    return masked + [s for s in unmasked if not (s.kind is Kind.DISEASED and s.crop in crops)]


def list_non_leaves(data: Path, split: str) -> list[Path]:
    """Photos of other things, which serve as backgrounds."""
    return [photo.path for photo in _photos(data, split) if photo.label == NO_LEAF]


def published_labels(mask: Path, shape: tuple[int, ...]) -> Mask:
    """A mask of the severity dataset as labels, for a photo of this shape."""
    indices = _read_mask(mask, shape)
    if indices.ndim != 2 or indices.max() >= len(FROM_PUBLISHED):
        raise SetupError(
            f"{mask} is not a mask of indices; save it as a palette or grey PNG in which "
            "0 is background, 1 healthy leaf and 2 lesion"
        )
    return np.asarray(FROM_PUBLISHED[indices])


@lru_cache(maxsize=1024)
def read_source(source: Source) -> tuple[Pixels, Mask] | None:
    """The photo and its training labels, or None where its leaf cannot be outlined."""
    pixels = shrink_to(read(source.path), _LONGEST_SIDE)
    if source.kind is Kind.FOLIAGE:
        return pixels, np.where(colour_rules.is_green(pixels), HEALTHY, NOT_LESION)
    if source.kind in (Kind.MASKED, Kind.OUTLINED) and source.mask:
        published = published_labels(source.mask, pixels.shape)
        complete = _complete_mask if source.kind is Kind.MASKED else _complete_outlines
        return pixels, complete(pixels, published)

    leaf = None if source.in_field else leaf_mask_by_colour(pixels)
    if leaf is None and source.mask:
        outlines = _read_mask(source.mask, pixels.shape)
        leaf = np.asarray(outlines > (0 if source.in_field else outlines.max() // 2), np.uint8)
    if leaf is None or not leaf.any():
        return None
    if source.kind is Kind.HEALTHY:
        blade = np.full(leaf.shape, HEALTHY)
    elif source.kind is Kind.MILDEWED:
        blade = colour_rules.label_mildew(pixels, leaf)
    else:
        blade = colour_rules.label_symptoms(pixels, leaf)
    return pixels, _without_stalk(np.where(leaf > 0, blade, _ground(source, pixels, leaf)))


def _ground(source: Source, pixels: Pixels, leaf: Mask) -> Mask:
    """Label what lies outside an outline that a rule or a model drew, which may be a little off."""
    unsure = NOT_LESION if source.kind is Kind.HEALTHY else UNKNOWN
    if source.in_field:
        return np.full(leaf.shape, unsure)
    labels = np.where(grown(leaf, 2), unsure, BACKGROUND)
    if source.kind is Kind.DISEASED and not leaf.all():
        # The outline leaves out black lesions on the margin, along with shadows.
        green = pixels[..., 1]
        labels[green < 0.45 * np.median(green[leaf == 0])] = UNKNOWN
    return labels


def _complete_mask(pixels: Pixels, published: Mask) -> Mask:
    """Add the kind of each lesion, and doubt a mask that leaves out most discoloured tissue.

    Some masks mark only dead tissue. Taken as they are, they teach that pale lesions are healthy.
    """
    leaf, lesions = is_leaf(published), published == LESION
    by_colour = colour_rules.label_symptoms(pixels, leaf)
    labels = np.where(lesions, colour_rules.lesion_kinds(pixels), published)
    missed = np.sum(within(by_colour, LESION) & (published == HEALTHY))
    if missed > max(lesions.sum() / 2, 0.02 * leaf.sum()):
        labels[(published == HEALTHY) & (by_colour != HEALTHY)] = ANY_LEAF
    return _without_stalk(labels)


def _complete_outlines(pixels: Pixels, published: Mask) -> Mask:
    """Keep only what coarse outlines and the colour rule agree on."""
    lesions, green = published == LESION, colour_rules.is_green(pixels)
    near_lesion = grown(lesions.view(np.uint8), 3)
    by_colour = colour_rules.label_symptoms(pixels, (green | near_lesion).view(np.uint8))
    labels = np.where(green | near_lesion, UNKNOWN, NOT_LESION)
    # Lesions were often overlooked, but not those in the ground.
    labels[grown(green.view(np.uint8), 5)] = UNKNOWN
    labels[green & (by_colour == HEALTHY) & ~lesions] = HEALTHY
    labels[lesions & green] = ANY_LEAF
    sure = lesions & (within(by_colour, LESION) | (~green & grown(lesions.view(np.uint8), -2)))
    labels[sure] = colour_rules.lesion_kinds(pixels)[sure]
    return labels


def _without_stalk(labels: Mask) -> Mask:
    return np.where(stalk_of(is_leaf(labels)) > 0, BACKGROUND, labels)


def _unmasked(photos: list[LabelledPhoto], outlines: dict[Path, Path]) -> Iterator[Source]:
    for photo in photos:
        condition, in_field = condition_of(photo.label), photo.setting == "field"
        # The label of another crop does not say whether it is healthy.
        if photo.label == NO_LEAF or photo.is_other_crop or condition in _FAINT_CONDITIONS:
            continue
        mask = outlines.get(photo.path.resolve()) if in_field else photo.leaf_mask
        if condition == HEALTHY_CONDITION:
            kind = Kind.FOLIAGE if in_field and not mask else Kind.HEALTHY
        elif in_field and (not mask or condition == _MILDEW):  # Sunlight would pass for mildew.
            continue
        else:
            kind = Kind.MILDEWED if condition == _MILDEW else Kind.DISEASED
        yield Source(kind, crop_of(photo.label), photo.path, mask, in_field)


def _photos(data: Path, split: str) -> list[LabelledPhoto]:
    if not (data / "photos" / "manifest.csv").exists():
        return []
    return [photo for photo in read_manifest(data / "photos") if photo.split == split]


def _field_outlines(data: Path) -> dict[Path, Path]:
    """For each photo of `data/leaves`, the mask of its leaves."""
    folder = data / "leaves"
    if not (folder / "manifest.csv").exists():
        return {}
    rows = read_table(folder / "manifest.csv", ("path", "mask"))
    return {(folder / row.need("path")).resolve(): folder / row.need("mask") for row in rows}


def _lacks_leaf(mask: Path) -> bool:
    return bool(np.any(published_labels(mask, (32, 32)) == NOT_LESION))


def _read_mask(path: Path, shape: tuple[int, ...]) -> Mask:
    with Image.open(path) as mask:
        return resize_mask(np.asarray(mask, np.uint8), shape)
