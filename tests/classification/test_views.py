import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import leaf
from leafscope.classification.views import BACKGROUND_GREY, leaf_view, views_of
from leafscope.domain.leaves import Leaf, Specimen
from leafscope.models.manifest import Pass


def test_a_leafs_view_does_not_change_with_its_ground_frame_or_scale():
    pixels, mask = leaf(5)
    mask = mask.clip(0, 1)
    on_blue = np.where(mask[..., None], pixels, np.uint8([20, 40, 200]))
    framed = Leaf(np.pad(on_blue, ((90, 5), (0, 300), (0, 0))), np.pad(mask, ((90, 5), (0, 300))))
    enlarged = Leaf(*(cv2.resize(each, None, fx=3, fy=3) for each in (pixels, mask)))
    view = leaf_view(Leaf(pixels, mask), 224).astype(int)
    assert np.abs(leaf_view(framed, 224) - view).mean() < 0.5
    assert np.abs(leaf_view(enlarged, 224) - view).mean() < 4


@pytest.mark.parametrize("degrees", [0, 35, 90])
def test_a_long_blade_fills_the_view_at_any_angle(degrees):
    mask = np.zeros((900, 900), np.uint8)
    cv2.fillConvexPoly(mask, np.int32(cv2.boxPoints(((450, 450), (800, 40), degrees))), 1)
    view = leaf_view(Leaf(np.full((900, 900, 3), (40, 160, 40), np.uint8), mask), 224)
    assert np.mean(view[..., 1] > BACKGROUND_GREY + 20) > 0.6


@given(st.integers(1, 400), st.integers(1, 400))
def test_any_outline_gives_a_square(height, width):
    whole = Leaf(np.zeros((height, width, 3), np.uint8), np.ones((height, width), np.uint8))
    assert leaf_view(whole, 48).shape == (48, 48, 3)


@pytest.mark.parametrize(
    ("views", "has_leaf", "cluttered", "expected"),
    [
        ("leaf", True, False, ["leaf"]),
        ("leaf", True, True, ["leaf", "frame"]),
        ("leaf", False, True, ["frame"]),
        ("photo", True, True, ["frame"]),
        ("photo", True, False, ["frame"]),
    ],
)
def test_the_frame_is_evidence_only_in_clutter_or_with_no_leaf(
    views, has_leaf, cluttered, expected
):
    pixels, mask = leaf()
    specimen = Specimen(pixels, Leaf(pixels, mask) if has_leaf else None, cluttered)
    found = views_of(specimen, Pass(name="a", input_size=32, parameters=1, views=views))
    assert [
        "leaf" if (view[0, 0] == BACKGROUND_GREY).all() else "frame" for view in found
    ] == expected
