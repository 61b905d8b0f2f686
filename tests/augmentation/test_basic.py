import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import leaf
from leafscope.augmentation.basic import BasicTransforms
from leafscope.imaging import resize

SEEDS = st.integers(0, 2**32 - 1)


def view_of(pixels, seed):
    return BasicTransforms(pixels).draw(np.random.default_rng(seed))


def is_red(pixels):
    return pixels[..., 0].astype(int) - pixels[..., 1] > 90


@given(SEEDS, st.integers(1, 300), st.integers(1, 300))
def test_a_view_has_the_photos_proportions_and_no_black_corner(seed, width, height):
    view, _ = view_of(resize(leaf(3)[0], width, height), seed)
    assert sorted(view.shape[:2]) == sorted((width, height))
    assert view.max(axis=2).min() > 30


@given(SEEDS, st.sampled_from([0, 190]), st.sampled_from([0, 110]), st.booleans())
def test_a_lesion_in_the_very_corner_is_kept(seed, left, top, leaf_fills_the_frame):
    pixels = np.full((120, 200, 3), (70, 125, 55) if leaf_fills_the_frame else 220, np.uint8)
    pixels[40:80, 60:140] = 60, 115, 50
    pixels[top : top + 10, left : left + 10] = 230, 40, 20
    view, values = view_of(pixels, seed)
    assert is_red(view).sum() >= 0.75 * 100 * values["zoom"] ** 2


def test_every_transform_is_used():
    drawn = [view_of(leaf(3)[0], seed)[1] for seed in range(60)]
    assert {round(each["angle_degrees"] / 90) for each in drawn} == {0, 1, 2, 3}
    assert {each["flipped"] for each in drawn} == {0, 1}
    assert min(each["zoom"] for each in drawn) < 0.9 < 1.02 < max(each["zoom"] for each in drawn)
    assert np.std([each["shift_x"] for each in drawn]) > 2


def test_colour_shifts_only_along_the_photos_own_colours():
    reds = np.zeros((64, 64, 3), np.uint8) + np.uint8(100)
    reds[..., 0] = np.linspace(50, 200, 64)
    tints = np.array(
        [[view_of(reds, s)[1][c] for c in ("red", "green", "blue")] for s in range(40)]
    )
    assert tints.std(axis=0) == pytest.approx([0.2 * reds[..., 0].std(), 0, 0], abs=2.5)
