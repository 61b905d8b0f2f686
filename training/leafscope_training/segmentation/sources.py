"""Lists the photos that the segmenter learns from, each with the source of its labels."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

import numpy as np

from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.storage.tables import read_table
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.segmentation.labels import (
    NOT_LESION,
)
from leafscope_training.segmentation.published import published_labels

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
class TrainingPhoto:
    """A photo that has a published mask, or that colour rules can label."""

    kind: Kind
    crop: str
    path: Path
    mask: Path | None = None
    """The published mask or, for the other kinds, the outlines of its leaves."""
    in_field: bool = False


def list_sources(data: Path, split: str) -> list[TrainingPhoto]:
    """List a split's photos: those with masks, and those that colour rules can label."""
    masked = [
        TrainingPhoto(
            Kind.OUTLINED if _lacks_leaf(mask) else Kind.MASKED, each.group, each.path, mask
        )
        for each in rated_photos(data, split)
        if (mask := each.mask)
    ]
    crops = {source.crop for source in masked if source.kind is Kind.MASKED}
    unmasked = _unmasked(_photos(data, split), _field_outlines(data))
    return masked + [s for s in unmasked if not (s.kind is Kind.DISEASED and s.crop in crops)]


def list_non_leaves(data: Path, split: str) -> list[Path]:
    """List a split's photos of things other than leaves, which serve as backgrounds."""
    return [photo.path for photo in _photos(data, split) if photo.label == NO_LEAF]


def _unmasked(photos: list[LabelledPhoto], outlines: dict[Path, Path]) -> Iterator[TrainingPhoto]:
    for photo in photos:
        condition, in_field = condition_of(photo.label), photo.setting == "field"
        # The label of another crop does not say whether it is healthy.
        if photo.label == NO_LEAF or photo.is_other_crop or condition in _FAINT_CONDITIONS:
            continue
        mask = outlines.get(photo.path.resolve()) if in_field else photo.leaf_mask
        if condition == HEALTHY:
            kind = Kind.FOLIAGE if in_field and not mask else Kind.HEALTHY
        elif in_field and (not mask or condition == _MILDEW):  # Sunlight would pass for mildew.
            continue
        else:
            kind = Kind.MILDEWED if condition == _MILDEW else Kind.DISEASED
        yield TrainingPhoto(kind, crop_of(photo.label), photo.path, mask, in_field)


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
