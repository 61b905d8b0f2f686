"""Measures robustness: how much severity changes when the photo is altered but its leaf is not."""

from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
from PIL import Image

from leafscope.domain.measurements import MeasuredPhoto, Measurement
from leafscope.domain.tissues import Tissue
from leafscope.execution.parallel import in_parallel
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging import read, resize
from leafscope.imaging.boxes import Box
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Mask, Pixels, resize_mask
from leafscope.severity.service import SeverityMeter
from leafscope_training.dataset.rated import RatedPhoto
from leafscope_training.evaluation.framings import lies_in
from leafscope_training.evaluation.tables import Table
from leafscope_training.synthesis.scenes import paste

_Change = tuple[Measurement | None, Measurement | None]
_ROWS, _COLUMNS = 2, 3
_CLOSE_POINTS, _CLOSE_AREA = 1.5, 0.03


def _on(colour: tuple[int, int, int]) -> Callable[[Pixels, Mask], Pixels]:
    return lambda pixels, leaf: paste(pixels, leaf, np.full_like(pixels, colour))


_ON_WHITE = "on white"
_ALTERATIONS: dict[str, Callable[[Pixels, Mask], Pixels]] = {
    "turned": lambda pixels, _: np.rot90(pixels).copy(),
    "mirrored": lambda pixels, _: np.fliplr(pixels).copy(),
    "enlarged": lambda pixels, _: resize(pixels, 2 * pixels.shape[1], 2 * pixels.shape[0]),
    "on black": _on((0, 0, 0)),
    _ON_WHITE: _on((255, 255, 255)),
    "on blue": _on((20, 60, 200)),
}


def steadiness(meter: SeverityMeter, photos: Sequence[RatedPhoto]) -> Table:
    """Compare each photo that has a mask with its altered copies, and with itself on a sheet."""
    leaves = [each for each in map(_outlined, photos) if each]

    def measured(alter: Callable[[Pixels, Mask], Pixels]) -> list[Measurement | None]:
        results = in_parallel(lambda leaf: measure_photo(Photo.of(alter(*leaf)), meter), leaves)
        return [each.severity.measurement if each.severity else None for each in results]

    plain = measured(lambda pixels, _: pixels)
    altered = {name: measured(alter) for name, alter in _ALTERATIONS.items()}
    changes = {name: list(zip(plain, each, strict=True)) for name, each in altered.items()}
    white, count = [_ALTERATIONS[_ON_WHITE](*leaf) for leaf in leaves], _ROWS * _COLUMNS
    sheets = [white[start : start + count] for start in range(0, len(white), count)]
    together = in_parallel(lambda sheet: _on_one_sheet(meter, sheet), sheets)
    on_sheets = [each for sheet in together for each in sheet]
    changes["six to a sheet"] = list(zip(altered[_ON_WHITE], on_sheets, strict=True))
    return {name: figures for name, each in changes.items() if (figures := _summary(name, each))}


def _outlined(photo: RatedPhoto) -> tuple[Pixels, Mask] | None:
    if photo.mask is None:
        return None
    with Image.open(photo.mask) as image:
        mask = resize_mask(np.asarray(image), (pixels := read(photo.path)).shape)
    # A higher index means that the mask outlines the lesions but not the leaf.
    return (pixels, mask) if mask.max() <= Tissue.DEAD else None


def _on_one_sheet(meter: SeverityMeter, pictures: Sequence[Pixels]) -> list[Measurement | None]:
    """Lay pictures of leaves on white in a grid, and measure the leaf that is found in each."""
    height, width = (int(1.1 * max(each.shape[axis] for each in pictures)) for axis in (0, 1))
    sheet = np.full((_ROWS * height, _COLUMNS * width, 3), 255, np.uint8)
    cells = []
    for picture, (row, column) in zip(
        pictures, product(range(_ROWS), range(_COLUMNS)), strict=False
    ):
        left, top = int((column + 0.04) * width), int((row + 0.04) * height)
        cells.append(Box(left, top, left + picture.shape[1], top + picture.shape[0]))
        sheet[cells[-1].slices] = picture
    measured = measure_photo(Photo.of(sheet), meter)
    return [_leaf_in(cell, measured) for cell in cells]


def _leaf_in(cell: Box, photo: MeasuredPhoto) -> Measurement | None:
    for leaf in photo.leaves:
        if leaf.severity and lies_in(leaf.placement.box, cell):
            return leaf.severity.measurement
    return None


def _summary(name: str, changes: Sequence[_Change]) -> dict[str, float]:
    """Summarise the changes. A leaf that lacks either measurement counts as not staying close."""
    if not (pairs := [(before, after) for before, after in changes if before and after]):
        return {}
    scale = 4 if name == "enlarged" else 1
    points = np.abs([after.percent - before.percent for before, after in pairs])
    areas = np.abs([after.leaf_area / before.leaf_area / scale - 1 for before, after in pairs])
    return {
        "photos": len(changes),
        "measured": len(pairs),
        "mean_change": round(float(points.mean()), 3),
        "within_1.5_points": round(int(np.sum(points <= _CLOSE_POINTS)) / len(changes), 4),
        "area_within_3_percent": round(int(np.sum(areas <= _CLOSE_AREA)) / len(changes), 4),
    }
