"""Reads a folder of photos with ratings or masks into samples for `teach lesions`."""

import os
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from leafscope.domain.tissues import Tissue
from leafscope.errors import InvalidInputError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.decoding import open_photo
from leafscope.imaging.files import PhotoFinder
from leafscope.imaging.pixels import Mask, resize_mask
from leafscope.leaves.cutting import CutLeaf, SearchedPhoto
from leafscope.leaves.finder import Finder
from leafscope.photo_files import printable, read_bytes
from leafscope.severity.scores import LeafScores
from leafscope.severity.segmentation import Segmenter
from leafscope.storage.tables import read_table
from leafscope.teaching.masks import LESION, MASK_SUFFIX, UNMARKED, read_mask

RATINGS = "ratings.csv"
MOST_LEAVES = 100
STROKES_FROM = 0.5
"""The unmarked share of a leaf above which its marks are strokes, and not a finished mask."""
_NOTHING_MARKED = "its mask marks nothing on a leaf as healthy or lesion"
_HEADINGS = {"image": "photo", "file": "photo", "path": "photo", "severity": "percent"}


@dataclass(frozen=True)
class MarkedLeaf:
    """One leaf's segmenter scores, and the pixels that the user marked on it."""

    scores: LeafScores
    area: float
    """In pixels of its photo."""
    marks: Mask
    """For each pixel of the leaf's band: healthy, `LESION` or `UNMARKED`."""

    @property
    def unmarked_share(self) -> float:
        """The share of the leaf's pixels that the user left unmarked."""
        return float(np.mean(self.marks[self.scores.blade > 0] == UNMARKED))

    def draw_marks(self, count: int) -> NDArray[np.intp]:
        """Draw about `count` random marked pixels, as flat indices.

        From strokes, as many healthy as lesion pixels are drawn, since how much of each a user
        paints is arbitrary.
        """
        rng, marks = np.random.default_rng(0), self.marks.ravel()
        kinds = [marks == Tissue.HEALTHY, marks == LESION]
        if self.unmarked_share <= STROKES_FROM:
            kinds = [marks != UNMARKED]
        drawn = [
            rng.choice(np.flatnonzero(kind), count // len(kinds) * kind.any()) for kind in kinds
        ]
        return np.concatenate(drawn)


@dataclass(frozen=True)
class Sample:
    """One unit of cross-validation: all the leaves of a rated photo, or one marked leaf."""

    name: str
    leaves: tuple[MarkedLeaf, ...]
    percent: float | None = None


def read_samples(
    folder: Path, finder: Finder, segmenter: Segmenter
) -> tuple[list[Sample], list[str]]:
    """Read a folder's samples. Also returns a message for each photo that was left out."""
    if not folder.is_dir():
        raise InvalidInputError(f"{folder} is not a folder; give the folder that holds the photos")
    photos = [Path(each) for each in PhotoFinder().find(str(folder))]
    ratings, masks = _ratings(folder, photos), _masks(folder, photos)
    if not (photos := [photo for photo in photos if photo in ratings or photo in masks]):
        raise InvalidInputError(
            f"{folder} has no rated or marked photo; add a {RATINGS} with the columns photo and "
            f"percent, or put a PHOTO{MASK_SUFFIX} beside each photo"
        )
    _check_count(len(photos), folder)

    def read(path: Path) -> list[Sample | str]:
        name = printable(path.relative_to(folder))
        try:
            photo = open_photo(read_bytes(path, name), name)
            mask = read_mask(masks[path], photo.frame) if path in masks else None
        except InvalidInputError as error:
            return [str(error)]
        searched = SearchedPhoto.search(photo, finder.find)
        _check_count(len(searched.numbers), folder)
        return samples_in(name, searched, mask, segmenter, ratings.get(path))

    samples, skipped = [], []
    for results in in_parallel(read, photos):
        samples += [each for each in results if isinstance(each, Sample)]
        skipped += [each for each in results if isinstance(each, str)]
        _check_count(sum(len(each.leaves) for each in samples), folder)
    return samples, skipped


def samples_in(
    name: str,
    searched: SearchedPhoto,
    mask: Mask | None,
    segmenter: Segmenter,
    percent: float | None = None,
) -> list[Sample | str]:
    """Make one photo's samples, or a message that says why it has none.

    The mask covers the whole photo, at any size.
    """
    if not searched.numbers:
        return [f"{name}: no leaf was found in it"]
    leaves: dict[int, MarkedLeaf] = {}
    reason = ""
    for number in searched.numbers:
        cut = searched.cut(number)
        marks = _marks_on(cut, mask, searched.photo.frame)
        if percent is None and not np.any((marks != UNMARKED) & (cut.leaf.mask > 0)):
            continue
        if isinstance(scores := segmenter.score(cut.leaf), str):
            reason = scores
            continue
        band = np.where(
            scores.blade > 0, scores.region.mask_in(marks, scores.layout), np.uint8(UNMARKED)
        )
        window = cut.placement.window
        area = float(window.width * window.height * cut.leaf.mask.mean())
        leaves[number] = MarkedLeaf(scores, area, band)

    if percent is not None:  # A rating is of all the photo's leaves, so it needs them all.
        return [f"{name}: {reason}" if reason else Sample(name, tuple(leaves.values()), percent)]
    samples: list[Sample | str] = [
        Sample(f"{name}, leaf {number}" if searched.numbers[1:] else name, (leaf,))
        for number, leaf in leaves.items()
        if np.any(leaf.marks != UNMARKED)
    ]
    return samples or [f"{name}: {reason or _NOTHING_MARKED}"]


def _marks_on(cut: CutLeaf, mask: Mask | None, photo: Box) -> Mask:
    """The healthy and lesion marks in a leaf's cut-out."""
    if mask is None:
        return np.full_like(cut.leaf.mask, UNMARKED)
    part = mask[cut.placement.window.mapped(photo, frame_of(mask.shape)).slices]
    marks = resize_mask(part, cut.leaf.mask.shape)
    return np.where(marks == Tissue.BACKGROUND, np.uint8(UNMARKED), marks)


def _ratings(folder: Path, photos: list[Path]) -> dict[Path, float]:
    if not (folder / RATINGS).exists():
        return {}
    by_name = {_comparable(photo.relative_to(folder)): photo for photo in photos}
    ratings: dict[Path, float] = {}
    rows = read_table(folder / RATINGS, ("photo", "percent"), _HEADINGS)
    for row in rows:
        name = row.need("photo")
        if (photo := by_name.get(_comparable(name))) is None:
            raise row.error(f"{folder} has no photo {name!r}; give its whole file name")
        if photo in ratings:
            raise row.error(f"{name} is rated twice; keep one row, with the mean if you like")
        ratings[photo] = row.percent("percent")
    has_sign = any("%" in row.get("percent") for row in rows)
    if len(ratings) > 1 and 0 < max(ratings.values()) <= 1 and not has_sign:
        raise InvalidInputError(
            f"no rating in {folder / RATINGS} is over 1, so they may be fractions; write 7.8 for "
            "7.8%, or add the % sign if they really are under 1%"
        )
    return ratings


def _masks(folder: Path, photos: list[Path]) -> dict[Path, Path]:
    masks = {
        path.with_name(path.name.removesuffix(MASK_SUFFIX)): path
        for path in sorted(folder.rglob(f"[!.]*{MASK_SUFFIX}"))
    }
    if strays := masks.keys() - set(photos):
        raise InvalidInputError(
            f"{masks[min(strays)]} has no photo {min(strays).name} beside it; the mask of "
            f"leaf.jpg is named leaf.jpg{MASK_SUFFIX}"
        )
    return masks


def _comparable(name: str | Path) -> str:
    return unicodedata.normalize("NFC", os.path.normpath(str(name).replace("\\", "/")))


def _check_count(leaves: int, folder: Path) -> None:
    if leaves > MOST_LEAVES:
        raise InvalidInputError(
            f"{folder} has over {MOST_LEAVES} leaves to learn from; keep those that span the "
            "range of severity, or train a new segmenter with `leafscope train`"
        )
