"""Photos of several leaves, through the real models."""

import io

import numpy as np
import pytest
from PIL import Image

from drawing import SAMPLE, encoded, percent_of, sheet
from leafscope.client import InvalidInputError, Outcome
from leafscope.imaging import decode

SPOTS = (0, 8, 3, 5, 0, 2)
PIXELS, MASKS = sheet(SPOTS)


@pytest.fixture(scope="module")
def measured(client):
    return client.measure(encoded(PIXELS), dpi=254, include_lesions=True, include_mask=True)


def test_every_leaf_is_measured_in_reading_order(measured):
    assert [each.number for each in measured.leaves] == [1, 2, 3, 4, 5, 6]
    for index, (each, mask) in enumerate(zip(measured.leaves, MASKS, strict=True)):
        assert (each.box.top // 256, each.box.left // 256) == divmod(index, 3)
        assert each.severity.percent == pytest.approx(percent_of(mask), 0.25, 0.5)
        assert each.severity.leaf_area_cm2 == pytest.approx(np.sum(mask > 0) / 10_000, 0.04)
        assert len(each.lesions) == each.severity.lesion_count == SPOTS[index]


def test_the_photos_percentage_is_all_lesion_area_over_all_leaf_area(measured):
    leaf = sum(each.severity.leaf_area_cm2 for each in measured.leaves)
    lesion = sum(each.severity.lesion_area_cm2 for each in measured.leaves)
    assert measured.severity.leaf_area_cm2 == pytest.approx(leaf, abs=1e-3)
    assert measured.severity.percent == pytest.approx(100 * lesion / leaf, abs=0.01)
    mask = np.asarray(Image.open(io.BytesIO(measured.mask_png)))
    assert mask.shape == PIXELS.shape[:2]
    assert percent_of(mask) == pytest.approx(measured.severity.percent, abs=0.01)


def test_a_lesions_box_is_in_the_photos_pixels(measured):
    box = measured.leaves[1].lesions[0].box
    assert MASKS[1][(box.top + box.bottom) // 2, (box.left + box.right) // 2 - 256] == 2


def test_a_region_limits_the_search_and_boxes_stay_in_the_photos_pixels(client, measured):
    (only,) = client.measure(encoded(PIXELS), region=(256, 0, 512, 256)).leaves
    assert only.box.left == pytest.approx(measured.leaves[1].box.left, abs=4)
    assert only.severity.percent == pytest.approx(measured.leaves[1].severity.percent, abs=1.5)
    assert not only.severity.HasField("leaf_area_cm2")


def test_a_scans_own_resolution_and_a_reference_square_give_the_same_areas(client):
    pixels = sheet([3], columns=2)[0]
    pixels[80:180, 330:430] = 20
    by_tag = client.measure(encoded(pixels, dpi=(254, 254))).severity
    by_square = client.measure(encoded(pixels), reference_cm2=1).severity
    assert by_square.leaf_area_cm2 == pytest.approx(by_tag.leaf_area_cm2, 0.03)
    assert by_tag.leaf_area_cm2 == pytest.approx(np.sum(MASKS[0] > 0) / 10_000, 0.04)


def test_the_overlay_frames_the_reference_square_only_where_it_gave_the_scale(client):
    pixels = sheet([0, 3], columns=3)[0]
    pixels[80:180, 586:686] = 20

    def orange(**scale):
        result = client.measure(pixels, region=(256, 0, 768, 256), include_overlay=True, **scale)
        return np.abs(decode(result.overlay_jpeg) - np.array([255, 160, 0])).max(axis=2) < 60

    rows, columns = np.nonzero(orange(reference_cm2=1))
    frame = rows.min(), rows.max(), columns.min(), columns.max()
    assert frame == pytest.approx((80, 180, 586, 686), abs=7)
    assert not orange(dpi=254).any()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"dpi": 0}, "the dpi is 0"),
        ({"dpi": float("nan")}, "the dpi is nan"),
        ({"dpi": 300, "reference_cm2": 4}, "not both"),
        ({"region": (100, 100, 50, 50)}, "not a width and a height"),
        ({"region": (-1, 0, 50, 50)}, "is no box"),
    ],
)
def test_a_mistaken_option_is_refused(client, options, cause):
    with pytest.raises(InvalidInputError, match=cause):
        client.diagnose(SAMPLE, **options)


def test_one_plant_gets_one_answer_and_a_bad_photo_its_own_error(sure_client):
    answer = sure_client.diagnose_plant([SAMPLE, b"no photo", "missing.jpg"])
    assert answer.plant.outcome == Outcome.OUTCOME_DISEASED
    assert answer.photos[0].diagnosis == sure_client.diagnose(SAMPLE)
    assert "not an image" in answer.photos[1].refusal.error.message
    assert "missing.jpg cannot be read" in answer.photos[2].refusal.error.message


def test_copies_of_one_photo_are_no_more_evidence_than_it_is(client):
    assert client.diagnose_plant([SAMPLE] * 3).plant == client.diagnose_plant([SAMPLE]).plant


@pytest.mark.parametrize("count", [0, 11])
def test_one_plant_takes_one_to_ten_photos(client, count):
    with pytest.raises(InvalidInputError, match="from 1 to 10 photos"):
        client.diagnose_plant([SAMPLE] * count)
