import cv2
import numpy as np
import pytest
from numpy.typing import NDArray

from leafscope.imaging import Pixels
from leafscope.severity.leaves import (
    BACKGROUND,
    FOLIAGE,
    HEALTHY,
    LESION,
    Mask,
    dominant_leaf,
    fill_lesions,
    has_leaf,
    lesion_count,
)
from leafscope.severity.segmentation import Segmenter

# Background, healthy leaf and lesion.
COLOURS = np.array([(235, 235, 235), (60, 140, 50), (140, 80, 30)], np.uint8)


def discs(*placed: tuple[int, int, int, int], background: int = 0) -> Mask:
    mask = np.full((200, 300), background, np.uint8)
    for x, y, radius, label in placed:
        cv2.circle(mask, (x, y), radius, (label,), cv2.FILLED)
    return mask


def nearest_colour(batch: NDArray[np.float32]) -> NDArray[np.float32]:
    return -np.abs(batch[..., np.newaxis, :] - COLOURS).sum(axis=-1)


def segment(pixels: Pixels) -> Mask:
    return Segmenter(nearest_colour, 128, lambda _: False).segment(pixels)


def percent(mask: Mask) -> float:
    return 100 * np.count_nonzero(mask == LESION) / np.count_nonzero(mask)


def test_a_smaller_leaf_and_its_lesions_are_left_out() -> None:
    large = ((90, 100, 70, HEALTHY), (90, 100, 10, LESION))
    leaf = dominant_leaf(discs(*large, (240, 100, 25, HEALTHY), (240, 100, 10, LESION)))
    np.testing.assert_array_equal(leaf, discs(*large))


def test_a_leaf_that_fills_the_frame_dominates() -> None:
    assert dominant_leaf(discs(background=HEALTHY)) is not None


@pytest.mark.parametrize(
    "mask",
    [
        discs((70, 100, 50, HEALTHY), (220, 100, 48, HEALTHY)),
        discs((70, 100, 25, HEALTHY), background=FOLIAGE),
        discs(background=FOLIAGE),
    ],
    ids=["two alike", "lost in foliage", "only foliage"],
)
def test_clutter_has_leaves_but_none_dominates(mask: Mask) -> None:
    assert has_leaf(mask)
    assert dominant_leaf(mask) is None


@pytest.mark.parametrize("mask", [discs(), discs((50, 50, 3, HEALTHY))], ids=["empty", "speck"])
def test_no_leaf(mask: Mask) -> None:
    assert not has_leaf(mask)
    assert dominant_leaf(mask) is None


def test_touching_lesions_count_once_and_specks_not_at_all() -> None:
    touching = ((50, 50, 10, LESION), (62, 50, 10, LESION))
    mask = discs(*touching, (150, 100, 4, LESION), (250, 150, 0, LESION), background=HEALTHY)
    assert lesion_count(mask) == 2


def test_a_hole_counts_as_lesion_only_inside_a_lesion() -> None:
    others = ((150, 100, 90, HEALTHY), (190, 100, 10, BACKGROUND), (110, 100, 20, LESION))
    filled = fill_lesions(discs(*others, (110, 100, 12, BACKGROUND)))
    np.testing.assert_array_equal(filled, discs(*others))


def test_overlapping_leaves_that_fill_the_frame_are_not_one_leaf() -> None:
    rng = np.random.default_rng(0)
    canopy = np.full((256, 256, 3), (15, 40, 12), np.uint8)
    for x, y, angle in rng.integers(256, size=(90, 3)).tolist():
        green = (COLOURS[HEALTHY] * rng.uniform(0.6, 1.3)).tolist()
        cv2.ellipse(canopy, (x, y), (25, 10), angle, 0, 360, green, cv2.FILLED)
    mask = segment(canopy)
    assert has_leaf(mask)
    assert dominant_leaf(mask) is None


@pytest.mark.parametrize("quarter_turns", range(4))
def test_the_mask_lies_on_the_photo(quarter_turns: int) -> None:
    truth = np.rot90(discs((90, 80, 60, HEALTHY), (110, 60, 15, LESION)), quarter_turns)
    assert np.mean(segment(COLOURS[truth]) == truth) > 0.99


@pytest.mark.parametrize("angle", [0, 30, 90])
def test_small_lesions_on_a_long_thin_leaf_are_measured(angle: int) -> None:
    truth = np.zeros((1024, 1024), np.uint8)
    truth[490:534, 60:960] = HEALTHY
    for x in range(80, 950, 37):
        cv2.circle(truth, (x, 512), 7, (LESION,), cv2.FILLED)
    turn = cv2.getRotationMatrix2D((512, 512), angle, 1)
    mask = segment(COLOURS[cv2.warpAffine(truth, turn, (1024, 1024), flags=cv2.INTER_NEAREST)])
    assert percent(mask) == pytest.approx(percent(truth), abs=1.5)
    assert lesion_count(mask) == lesion_count(truth)


@pytest.mark.parametrize("shape", [(1, 1), (1, 1024), (1024, 3), (768, 1024)])
def test_any_shape_keeps_its_proportions(shape: tuple[int, int]) -> None:
    mask = segment(COLOURS[np.full(shape, HEALTHY)])
    assert mask.shape == pytest.approx(np.multiply(shape, max(mask.shape) / max(shape)), abs=1)
    assert np.all(mask == HEALTHY)
