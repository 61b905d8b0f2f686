"""Loads the real photos that the finder trains on, with their leaf masks where there are any."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from leafscope.domain.labels import NO_LEAF, crop_of
from leafscope.errors import SetupError
from leafscope.imaging import read
from leafscope.imaging.pixels import Mask, Pixels, shrink_to
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.dataset.outlined import outlined_photos
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.synthesis.scenes import leaf_mask_by_colour

_LONGEST_SIDE = 448
_SETS_WITH_LEAF_MASKS = ("coffee", "potato", "wheat_tiles")
_WHOLE_PLANT_LABELS = ("rice/tungro",)
_CROPS_WITH_HUGE_LEAVES = ("banana",)


@dataclass(frozen=True)
class Source:
    """A photo, and the file that marks its leaves if there is one."""

    path: Path
    mask: Path | None = None

    def pixels(self) -> Pixels:
        return shrink_to(read(self.path), _LONGEST_SIDE)

    def numbers(self, pixels: Pixels) -> Mask:
        """The values in its mask file, at the size of `pixels`."""
        with Image.open(str(self.mask)) as image:
            values = np.asarray(image if image.mode == "P" else image.convert("L"))
        size = pixels.shape[1::-1]
        return np.asarray(cv2.resize(values, size, interpolation=cv2.INTER_NEAREST_EXACT), np.uint8)

    def only_leaf(self, pixels: Pixels) -> Mask | None:
        """The one leaf of a lab photo: from its mask, or else model-labelled by colour."""
        leaf = (self.numbers(pixels) > 0).astype(np.uint8) if self.mask else None
        leaf = leaf_mask_by_colour(pixels) if leaf is None else leaf
        return leaf if leaf is not None and leaf.any() else None


class Sources:
    """One split's photos by kind. Lab and field photos are sampled evenly by collection."""

    def __init__(self, data: Path, split: str) -> None:
        self.outlined = [Source(each.path, each.mask) for each in outlined_photos(data, split)]
        self.non_leaves, self.whole_plants = list[Source](), list[Source]()
        self.huge_leaves = list[Source]()
        """Field photos whose middle can be taken to lie on one leaf."""
        lab, field = defaultdict[object, list[Source]](list), defaultdict[str, list[Source]](list)
        for photo in read_manifest(data / "photos"):
            if photo.split != split:
                continue
            source = Source(photo.path, photo.leaf_mask)
            if photo.label == NO_LEAF:
                self.non_leaves.append(source)
            elif photo.label in _WHOLE_PLANT_LABELS:
                self.whole_plants.append(source)
            elif photo.setting == "field":
                field[photo.source].append(source)
                if crop_of(photo.label) in _CROPS_WITH_HUGE_LEAVES:
                    self.huge_leaves.append(source)
            else:
                lab[photo.source, crop_of(photo.label)].append(source)
        if (data / "severity").exists():
            for rated in rated_photos(data, split):
                if rated.group in _SETS_WITH_LEAF_MASKS:
                    lab[rated.group].append(Source(rated.path, rated.mask))
        self.lab, self.field = list(lab.values()), list(field.values())
        if not (self.lab and self.field and self.outlined and self.non_leaves):
            raise SetupError(
                f"the {split} split of {data} needs lab, field and no_leaf photos in photos/, "
                "and outlines in leaves/"
            )

    def files(self) -> list[Path]:
        """Every photo and mask."""
        groups = (self.outlined, self.non_leaves, self.whole_plants, *self.lab, *self.field)
        return [
            file for group in groups for each in group for file in (each.path, each.mask) if file
        ]

    def lab_leaf(self, rng: Generator) -> tuple[Pixels, Mask]:
        """Pick a random lab photo whose leaf has a mask or can be found by colour; return both."""
        for _ in range(100):
            source = one_of(rng, one_of(rng, self.lab))
            pixels = source.pixels()
            if (leaf := source.only_leaf(pixels)) is not None:
                return pixels, leaf
        raise SetupError(
            "too few lab photos show a leaf on a plain background; give them a leaf_mask"
        )

    def field_photo(self, rng: Generator) -> Pixels:
        return one_of(rng, one_of(rng, self.field)).pixels()

    def non_leaf(self, rng: Generator) -> Pixels:
        return one_of(rng, self.non_leaves).pixels()


def one_of[Item](rng: Generator, items: Sequence[Item]) -> Item:
    """A random item. Unlike `rng.choice`, it leaves the item's type alone."""
    return items[int(rng.integers(len(items)))]
