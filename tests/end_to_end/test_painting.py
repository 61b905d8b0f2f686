"""The calls behind the web page's painting."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest

from calls import post
from drawing import SAMPLE, encoded, sheet
from leafscope.client import Client
from leafscope.domain.tissues import Segmentation
from leafscope.imaging.boxes import Box
from leafscope.server.web.strokes import mask_of
from leafscope.severity.repainting import repainted

PHOTO = SAMPLE.read_bytes()


def stroke(tissue, *points, width=0.1):
    return {"tissue": tissue, "width": width, "points": points}


def severity(url, **fields):
    return post(url, "page/diagnose", PHOTO, fast=True, **fields).json()["diagnosis"]["severity"]


def test_strokes_overrule_the_leafs_pixels_and_never_enlarge_it():
    photo, window = Box(0, 0, 2000, 1000), Box(1000, 0, 2000, 1000)
    tissues = np.tile(np.uint8([0, 1, 2, 3]), (20, 5))
    strokes = [
        stroke("background", (0, 0.1), (1, 0.1)),
        stroke("lesion", (0, 0.5), (1, 0.5)),
        stroke("lesion", (0, 0.9), (1, 0.9)),
        stroke("healthy", (0, 0.9), (1, 0.9)),
        stroke("background", (0.2, 0.3)),
    ]
    marks = mask_of(json.dumps(strokes), photo)
    after = repainted(Segmentation(tissues, (40, 80)), marks, window, photo)
    assert after.tissues[[2, 6, 10, 18], :4].tolist() == [
        [0, 0, 0, 0],
        [0, 1, 2, 3],
        [0, 2, 2, 3],
        [0, 1, 1, 1],
    ]
    assert after.interval is None


def test_a_correction_changes_only_the_calls_that_bring_it(url, tmp_path):
    strokes = [stroke("lesion", (0.4, 0.5), (0.6, 0.5)), stroke("healthy", (0.6, 0.7), width=0.02)]
    before, taught = (
        severity(url),
        post(url, "page/teach", PHOTO, strokes=json.dumps(strokes)).json(),
    )
    after = severity(url, correction=taught["correction"])
    assert after["percent"] > before["percent"]
    assert after["model"] == f"{before['model']}+taught"
    assert severity(url) == before

    zipfile.ZipFile(io.BytesIO(base64.b64decode(taught["bundle_zip"]))).extractall(tmp_path)
    measured = Client(segmenter=tmp_path / "taught").measure(PHOTO).severity
    assert measured.percent == pytest.approx(after["percent"])


def test_strokes_of_one_kind_change_only_what_they_cover(url):
    dabbed = severity(url, strokes=json.dumps([stroke("lesion", (0.62, 0.35), width=0.02)]))
    assert 0 < dabbed["percent"] - severity(url)["percent"] < 0.2


def test_from_three_leaves_a_correction_is_checked(url):
    def teach(spot, between):
        middles = (1 / 6, 1 / 2, 5 / 6)  # Each leaf has a spot there, and is green beside it.
        strokes = [stroke(spot, (x, 0.5), width=0.01) for x in middles]
        strokes += [stroke(between, (x + 0.07 / 3, 0.57), width=0.005) for x in middles]
        photo = encoded(sheet([9, 9, 9])[0])
        return post(url, "page/teach", photo, strokes=json.dumps(strokes)).json()

    reversal = teach(spot="healthy", between="lesion")
    assert reversal["leaf_count"] == 3
    assert reversal["error_taught"] < reversal["error_before"]
    assert teach(spot="lesion", between="healthy")["error"]["reason"] == "NO_GAIN"


@pytest.mark.parametrize(
    ("call", "fields", "cause"),
    [
        ("diagnose", {"correction": "0123:AAAA"}, "does not fit the segmenter"),
        ("diagnose", {"strokes": "{"}, "strokes: "),
        ("diagnose", {"strokes": json.dumps([stroke("lesion", (0, 2))])}, "strokes: "),
        ("diagnose", {"strokes": json.dumps([stroke("lesion", *[(0, 0)] * 10_001)])}, "undo some"),
        ("teach", {}, "once for each image"),
        ("teach", {"strokes": json.dumps([stroke("lesion", (0.5, 0.5))])}, "some healthy leaf"),
    ],
)
def test_bad_input_is_a_400_with_the_cause(url, call, fields, cause):
    response = post(url, f"page/{call}", PHOTO, **fields)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]
