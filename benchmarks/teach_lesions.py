"""Measures how much `teach lesions` gains, over random draws of the leaves that it is given.

Run as `python -m benchmarks.teach_lesions DATA [SPLIT]`. Sets that have only percentages are taught
with six of them. Sets that have masks are taught with strokes drawn from three masks.
"""

import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from leafscope.cli.terminal import print_rows
from leafscope.domain.tissues import Tissue
from leafscope.imaging.pixels import Mask
from leafscope.leaves.finder import Finder
from leafscope.models.loading import load
from leafscope.severity.correction import Correction, pixel_features
from leafscope.severity.segmentation import Segmenter
from leafscope.storage.tables import table_writer
from leafscope.teaching.lesion_checking import measure_sample
from leafscope.teaching.lesions import learn
from leafscope.teaching.marked_leaves import RATINGS, Sample, read_samples
from leafscope.teaching.masks import LESION, MASK_SUFFIX, UNMARKED
from leafscope_training.dataset.rated import RatedPhoto, rated_photos
from leafscope_training.evaluation.severity import concordance

DRAWS, RATED, STROKED = 10, 6, 3
STROKES, STROKE_LENGTH = 5, 40


def strokes_in(mask: Mask, rng: np.random.Generator) -> Mask:
    """Imitate a user's strokes: a few short lines inside a true mask's healthy and lesion areas."""
    strokes = np.full_like(mask, UNMARKED)
    for value in (Tissue.HEALTHY, LESION):
        inside = cv2.erode((mask == value).view(np.uint8), np.ones((5, 5), np.uint8)) > 0
        lines = np.zeros_like(mask)
        for row, column in rng.permutation(np.argwhere(inside))[:STROKES]:
            reach, middle = rng.normal(0, STROKE_LENGTH / 2.5, 2), np.array([column, row])
            start, end = ((middle + way * reach).astype(int).tolist() for way in (-1, 1))
            cv2.line(lines, start, end, (1,), 4)
        strokes[inside & (lines > 0)] = value
    return strokes


def samples_of(photos: Sequence[RatedPhoto], segmenter: Segmenter) -> list[Sample]:
    """Read the photos as the command would, each with its percentage and any strokes."""
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with table_writer(folder / RATINGS, ("photo", "percent")) as write_row:
            for photo in photos:
                (folder / photo.path.name).symlink_to(photo.path)
                write_row({"photo": photo.path.name, "percent": photo.percent})
                if photo.mask:
                    strokes = strokes_in(np.asarray(Image.open(photo.mask)), rng)
                    Image.fromarray(strokes).save(folder / f"{photo.path.name}{MASK_SUFFIX}")
        return read_samples(folder, Finder.load(), segmenter)[0]


def gains(samples: Sequence[Sample], by_strokes: bool, segmenter: Segmenter) -> dict[str, object]:
    """Teach with random draws, and summarise the CCC on the other leaves before and after."""
    rng = np.random.default_rng(0)
    default = Correction(np.zeros(len(pixel_features(samples[0].leaves[0].scores)), np.float32))
    usable = [
        index
        for index, sample in enumerate(samples)
        if not by_strokes or np.any(sample.leaves[0].marks == LESION)
    ]
    draws = [rng.permutation(usable)[: STROKED if by_strokes else RATED] for _ in range(DRAWS)]
    layers = []
    for draw in draws:
        shown = [replace(samples[i], percent=None) if by_strokes else samples[i] for i in draw]
        layers.append(learn(shown, None, segmenter.thresholds)[0] or default)

    true = np.array([sample.percent for sample in samples])
    found = np.array(
        [
            [x.percent for x in measure_sample(s, [default, *layers], segmenter.thresholds)]
            for s in samples
        ]
    )
    before, after = np.transpose(
        [
            [concordance(np.delete(true, draw), np.delete(found[:, n], draw)) for n in (0, number)]
            for number, draw in enumerate(draws, start=1)
        ]
    )
    return {
        "taught_with": "strokes" if by_strokes else "ratings",
        "leaves": len(samples),
        "draws_changed": sum(layer is not default for layer in layers),
        "median_ccc_default": np.median(before),
        "median_ccc_taught": np.median(after),
        "worst_change": np.min(after - before),
    }


def main(data: Path, split: str = "test") -> None:
    segmenter, sets = Segmenter(*load("segmentation", None)), defaultdict(list)
    for photo in rated_photos(data, split):
        if photo.percent is not None:
            sets[photo.group].append(photo)
    rows = [
        {"set": name} | gains(samples_of(photos, segmenter), bool(photos[0].mask), segmenter)
        for name, photos in sorted(sets.items())
    ]
    print_rows(rows, decimals=3)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), *sys.argv[2:])
