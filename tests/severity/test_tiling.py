import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.severity.tiling import RotatedBox, TileLayout


@given(st.floats(20, 4000), st.floats(1, 40), st.integers(1, 6))
def test_joining_undoes_cutting_within_the_allowed_looks(length, aspect, most_tiles):
    layout = TileLayout.fitting(64, most_tiles, length, length / aspect)
    band = np.arange(layout.height * layout.width).reshape(layout.height, layout.width)
    tiles = layout.cut(band)
    assert tiles.shape[1:] == (64, 64)
    assert len(tiles) <= most_tiles
    np.testing.assert_array_equal(layout.join(tiles), band)


@pytest.mark.parametrize(
    ("length", "breadth", "tiles"), [(250, 200, 1), (760, 90, 1), (900, 700, 4), (2500, 125, 4)]
)
def test_only_a_leaf_with_more_detail_gets_more_looks(length, breadth, tiles):
    layout = TileLayout.fitting(256, 4, length, breadth)
    assert layout.rows * layout.columns // layout.strips == tiles
    assert layout.squeeze(length / breadth) < 1.5


@pytest.mark.parametrize("angle", [0, 30, 90, 135])
def test_a_band_is_laid_back_where_it_came_from(angle):
    mask = cv2.ellipse(np.zeros((500, 600), np.uint8), (310, 240), (220, 30), angle, 0, 360, 1, -1)
    region = RotatedBox.around(mask)
    layout = TileLayout.fitting(256, 4, *region.sides)
    back = region.mask_from(region.mask_in(mask, layout), layout, mask.shape)
    assert region.sides[0] > 5 * region.sides[1]
    assert np.sum(back != mask) < 0.02 * mask.sum()
