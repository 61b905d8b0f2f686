"""Which borders part a region into leaves, given the network's probabilities."""

import cv2
import numpy as np
import pytest

from leafscope.leaves.finder import Finder
from leafscope.leaves.network import FinderOutput
from leafscope.leaves.separation import area, regions, separate_leaves


def blank():
    return np.zeros((200, 400), np.float32)


def oval(plane, centre, axes):
    return cv2.ellipse(plane, centre, axes, 0, 0, 360, 1, cv2.FILLED)


def areas(leaf, border):
    return [
        area(each)
        for each in separate_leaves(FinderOutput(leaf, border, 0, 1), Finder.load().limits)
    ]


def test_a_faint_border_parts_leaves_at_a_neck_and_loses_no_pixel():
    leaf, border = oval(oval(blank(), (110, 100), (92, 60)), (290, 100), (92, 60)), blank()
    border[:, 198:203] = 0.3
    found = areas(leaf, border)
    assert found == pytest.approx([leaf.sum() / 2] * 2, rel=0.01)
    assert sum(found) == leaf.sum()


@pytest.mark.parametrize(("probability", "count"), [(0.3, 1), (0.9, 2)])
def test_only_a_clear_border_parts_a_region_along_its_length(probability, count):
    border = blank()
    border[98:103] = probability
    assert len(areas(oval(blank(), (200, 100), (150, 70)), border)) == count


def test_a_blade_is_not_cut_across():
    border = blank()
    border[:, 195:205] = 0.9
    assert len(areas(oval(blank(), (200, 100), (190, 6)), border)) == 1


def test_a_patch_that_looks_like_the_ground_stays_inside_its_leaf():
    whole = oval(blank(), (200, 100), (150, 70))
    assert areas(whole - oval(blank(), (180, 90), (30, 20)), blank()) == [whole.sum()]


@pytest.mark.parametrize("seed", range(10))
def test_regions_are_the_connected_components_even_inside_holes(seed):
    rng = np.random.default_rng(seed)
    mask = rng.random(rng.integers(1, 60, 2)) < rng.uniform(0.2, 0.6)
    mask = np.pad(np.pad(mask, 1), 1, constant_values=True) if seed % 2 else mask
    count, numbers = cv2.connectedComponents(mask.view(np.uint8))
    expected = [np.flatnonzero(numbers == number).tolist() for number in range(1, count)]
    places = np.arange(mask.size).reshape(mask.shape)
    found = [places[each.box.slices][each.mask > 0].tolist() for each in regions(mask, 3)]
    assert sorted(found) == sorted(each for each in expected if len(each) >= 3)
