"""Teaching the shipped segmenter that pale green spots, which it takes for healthy, are lesions."""

import cv2
import numpy as np
import pytest

from drawing import leaf, saved
from leafscope.errors import InvalidInputError, SetupError
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging.photo import Photo
from leafscope.leaves.cutting import SearchedPhoto
from leafscope.severity.segmentation import percent_of
from leafscope.severity.service import SeverityMeter
from leafscope.teaching.lesions import PICTURE, fit_unchecked, teach_lesions
from leafscope.teaching.marked_leaves import samples_in
from leafscope.teaching.masks import UNMARKED

FAINT, BROWN = (110, 150, 60), (120, 75, 35)


def rated(folder, spot=FAINT, counts=(1, 3, 6, 9)):
    rows = ["photo,percent"]
    for spots in counts:
        pixels, truth = leaf(spots, seed=spots, spot=spot)
        saved(folder / f"{spots}.png", pixels)
        rows.append(f"{spots}.png,{percent_of(truth):.2f}")
    (folder / "ratings.csv").write_text("\n".join(rows))
    return folder


def error_on_a_new_leaf(bundle, spot=FAINT):
    pixels, truth = leaf(7, seed=50, spot=spot)
    measurement = measure_photo(Photo.of(pixels), SeverityMeter.load(bundle)).severity.measurement
    return abs(measurement.percent - percent_of(truth))


def test_ratings_teach_a_disease_and_teaching_again_gives_the_next_version(tmp_path):
    folder, out = rated(tmp_path / "leaves"), tmp_path / "Faint spot"
    (folder / "broken.jpg").write_bytes(b"not a photo")
    (folder / "ratings.csv").write_text((folder / "ratings.csv").read_text() + "\nbroken.jpg,4")
    result = teach_lesions(folder, out)
    assert (result.helped, result.bundle.title) == (True, "faint-spot/1")
    assert ["broken.jpg" in reason for reason in result.skipped] == [True]
    assert (out / PICTURE).stat().st_size
    assert error_on_a_new_leaf(None) > 5 > 2 > error_on_a_new_leaf(out)

    assert teach_lesions(folder, out, start=out).bundle.title == "faint-spot/2"
    assert error_on_a_new_leaf(out) < 2


def test_strokes_on_the_leaves_of_one_sheet_teach_it(tmp_path):
    pixels, truth = (
        np.hstack(x) for x in zip(*(leaf(4, n, spot=FAINT) for n in range(3)), strict=True)
    )
    strokes = np.full_like(truth, UNMARKED)
    for value in (1, 2):
        strokes[cv2.erode((truth == value).view(np.uint8), np.ones((7, 7))) > 0] = value
    strokes[np.arange(len(truth)) % 16 > 3] = UNMARKED
    saved(tmp_path / "leaves" / "sheet.png", pixels)
    saved(tmp_path / "leaves" / "sheet.png.mask.png", strokes)
    result = teach_lesions(tmp_path / "leaves", tmp_path / "out")
    assert [each.name for each in result.comparisons] == [f"sheet.png, leaf {n}" for n in (1, 2, 3)]
    assert error_on_a_new_leaf(tmp_path / "out") < 2.5


def test_marks_of_one_kind_on_one_leaf_do_not_spread_over_it():
    meter, (pixels, truth) = SeverityMeter.load(), leaf(4, spot=FAINT)
    strokes = np.where(truth == 2, truth, np.uint8(UNMARKED))
    searched = SearchedPhoto.search(Photo.of(pixels), meter.find_leaves)
    samples = samples_in("leaf", searched, strokes, meter.segmenter)
    taught = meter.with_correction(
        fit_unchecked(samples, None, meter.segmenter.thresholds), "mine/1"
    )
    before, after = (
        measure_photo(Photo.of(pixels), m).severity.measurement for m in (meter, taught)
    )
    assert before.percent < 2
    assert (after.percent, after.model) == (pytest.approx(percent_of(truth), abs=6), "mine/1")


def test_the_default_is_kept_where_teaching_does_not_help(tmp_path):
    folder = rated(tmp_path / "leaves", BROWN)
    (folder / "ratings.csv").write_text("photo,percent\n1.png,4\n3.png,2\n6.png,15\n9.png,14")
    assert not teach_lesions(folder, tmp_path / "out").helped
    assert error_on_a_new_leaf(tmp_path / "out", BROWN) == error_on_a_new_leaf(None, BROWN)


@pytest.mark.parametrize(
    ("ratings", "mask", "message"),
    [
        ("1.png,101", None, "line 2: percent is '101'"),
        ("2.png,5", None, "has no photo '2.png'"),
        ("1.png,5\n1.png,6", None, "rated twice"),
        ("1.png,5", None, "at least 3"),
        ("", None, "no rated or marked photo"),
        ("", ("1.png", 100), "is 100 x 100 pixels"),
        ("", ("1", 256), "has no photo 1 beside it"),
    ],
)
def test_bad_input_is_explained_and_nothing_is_written(tmp_path, ratings, mask, message):
    folder = rated(tmp_path / "leaves", counts=[1])
    (folder / "ratings.csv").write_text(f"photo,percent\n{ratings}")
    if mask:
        saved(folder / f"{mask[0]}.mask.png", np.ones((mask[1], mask[1]), np.uint8))
    with pytest.raises(InvalidInputError, match=message):
        teach_lesions(folder, tmp_path / "out")
    assert [each.name for each in tmp_path.iterdir()] == ["leaves"]


def test_a_photo_with_an_unusable_mask_is_named_and_left_out(tmp_path):
    folder = rated(tmp_path / "leaves", counts=[1, 3, 6, 9])
    saved(folder / "1.png.mask.png", np.ones((100, 100), np.uint8))
    result = teach_lesions(folder, tmp_path / "out")
    assert [each.name for each in result.comparisons] == ["3.png", "6.png", "9.png"]
    assert "is 100 x 100 pixels" in result.skipped[0]


def test_a_folder_of_the_users_own_is_never_replaced(tmp_path):
    with pytest.raises(SetupError, match="no bundle's"):
        teach_lesions(rated(tmp_path), tmp_path)


def test_ratings_that_may_be_fractions_are_refused(tmp_path):
    folder = rated(tmp_path / "leaves")
    header, *rows = (folder / "ratings.csv").read_text().splitlines()
    fractions = [f"{row.split(',')[0]},{float(row.split(',')[1]) / 100}" for row in rows]
    (folder / "ratings.csv").write_text("\n".join([header, *fractions]))
    with pytest.raises(InvalidInputError, match="may be fractions"):
        teach_lesions(folder, tmp_path / "out")
