"""The shipped finder, on drawn pictures."""

import json
import shutil

import cv2
import numpy as np
import pytest

from drawing import SAMPLE, leaf, sheet
from leafscope.domain.leaves import Scene
from leafscope.errors import SetupError
from leafscope.imaging import read
from leafscope.imaging.pixels import WORKING_SIDE, shrink_to
from leafscope.leaves.finder import Finder
from leafscope.leaves.separation import area

PAPER = (225, 222, 228)


@pytest.fixture(scope="module")
def finder():
    return Finder.load()


def paper(height, width, colour=PAPER):
    return np.full((height, width, 3), colour, np.uint8)


def lay(ground, left, top, **looks):
    """Put a drawn leaf on the ground, and return its area."""
    pixels, mask = leaf(**looks)
    ground[top : top + len(mask), left : left + len(mask)][mask > 0] = pixels[mask > 0]
    return np.count_nonzero(mask)


def test_the_sample_is_one_leaf_on_a_plain_ground(finder):
    scene = finder.find(shrink_to(read(SAMPLE), WORKING_SIDE), references=True)
    assert (len(scene.outlines), scene.cluttered, scene.square_areas) == (1, False, ())


@pytest.mark.parametrize("frame", [(128, 128), (300, 420), (768, 1024), (1024, 300)])
def test_a_leafs_area_does_not_depend_on_the_frame(finder, frame):
    ground = paper(*frame)
    true_area = lay(ground, (frame[1] - 128) // 3, (frame[0] - 128) // 2, side=128, spots=4)
    (outline,) = finder.find(ground).outlines
    assert area(outline) == pytest.approx(true_area, rel=0.04)


@pytest.mark.parametrize("spots", [[0, 3, 7], [0, 1, 2, 3] * 3])
def test_every_leaf_of_a_sheet_is_found_whole(finder, spots):
    pixels, masks = sheet(spots)
    found = sorted(map(area, finder.find(pixels).outlines))
    assert found == pytest.approx(sorted(map(np.count_nonzero, masks)), rel=0.04)


def test_leaves_that_touch_are_parted(finder):
    ground = paper(400, 640)
    for x, colour in ((190, (70, 125, 55)), (445, (60, 115, 55))):
        cv2.ellipse(ground, (x, 200), (130, 80), 0, 0, 360, colour, cv2.FILLED)
    areas = [area(each) for each in finder.find(ground).outlines]
    assert areas == pytest.approx([np.pi * 130 * 80] * 2, rel=0.05)


def test_thin_blades_are_whole_with_their_dead_tips(finder):
    ground = paper(680, 1024)
    for y in range(200, 500, 50):
        cv2.ellipse(ground, (512, y), (450, 9), 1, 0, 360, (80, 125, 50), cv2.FILLED, cv2.LINE_AA)
    tips = ground[:, 760:]
    tips[tips[..., 2] < 140] = (170, 135, 80)
    widths = [each.box.width for each in finder.find(ground).outlines]
    assert widths == pytest.approx([900] * 6, rel=0.04)


@pytest.mark.parametrize("colour", [(10, 10, 10), (200, 30, 30), "cut from a leaf"])
def test_a_square_is_a_reference_and_no_leaf(finder, colour):
    ground = paper(300, 500)
    lay(ground, 10, 20)
    piece = leaf(spots=5)[0][83:173, 83:173]
    ground[100:190, 350:440] = piece if isinstance(colour, str) else colour
    scene, unasked = finder.find(ground, references=True), finder.find(ground)
    assert (len(scene.outlines), len(unasked.outlines), unasked.square_areas) == (1, 1, ())
    assert scene.square_areas == pytest.approx([90 * 90], rel=0.005)


def test_a_colour_card_is_neither_leaf_nor_reference(finder):
    ground = paper(300, 560)
    lay(ground, 10, 20)
    ground[20:278, 330:504] = 20
    for row, column in np.ndindex(6, 4):
        colour = np.random.default_rng([row, column]).integers(30, 240, 3)
        ground[26 + 42 * row :, 336 + 42 * column :][:36, :36] = colour
    scene = finder.find(ground, references=True)
    assert (len(scene.outlines), scene.square_areas) == (1, ())


@pytest.mark.parametrize("colour", [PAPER, (0, 0, 0), (60, 130, 60), (110, 85, 60)])
def test_a_bare_surface_has_no_leaf(finder, colour):
    grain = np.random.default_rng(0).normal(0, 5, (300, 400, 1))
    assert finder.find((paper(300, 400, colour) + grain).clip(0, 255).astype(np.uint8)) == Scene()


@pytest.mark.parametrize("shape", [(1, 1), (1, 1024), (1024, 3), (40, 1024)])
def test_outlines_stay_inside_a_picture_of_any_shape(finder, shape):
    pixels = cv2.resize(leaf()[0], shape[::-1], interpolation=cv2.INTER_AREA)
    outlines = finder.find(pixels).outlines
    assert all(pixels[each.box.slices].shape[:2] == each.mask.shape for each in outlines)


def test_a_bundle_without_one_of_the_thresholds_is_refused(finder, tmp_path):
    folder = shutil.copytree(finder.bundle.folder, tmp_path / "finder")
    manifest = json.loads((folder / "manifest.json").read_text())
    del manifest["thresholds"]["neck"]
    (folder / "manifest.json").write_text(json.dumps(manifest))
    with pytest.raises(SetupError, match="'neck'"):
        Finder.load(folder)
