import base64
import json
import shutil
from functools import partial

import numpy as np
import pytest
import requests

from calls import post
from drawing import SAMPLE, encoded
from leafscope.imaging import read
from leafscope.messages.results import as_json
from processes import leafscope, server

PHOTO = SAMPLE.read_bytes()


@pytest.mark.parametrize(
    ("call", "options"),
    [
        ("diagnose", {"fast": True, "max_predictions": 2, "include_mask": True}),
        ("classify", {"crop": "Maize"}),
        ("measure", {"method": "otsu", "include_overlay": True}),
        ("measure", {"dpi": 300, "include_lesions": True}),
        ("explain", {}),
    ],
)
def test_each_call_gives_what_the_client_gives(url, client, call, options):
    expected = json.loads(as_json(getattr(client, call)(PHOTO, **options)))
    assert post(url, call, PHOTO, **options).json() == expected | {"image_id": "leaf.jpg"}


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        (lambda: b"", {}, "leaf.jpg is empty"),
        (lambda: PHOTO[:9000], {}, "cut short"),
        (lambda: bytes(102_000_000), {}, "too large"),
        (lambda: PHOTO, {"crop": "okra"}, "it knows"),
        (lambda: PHOTO, {"corp": "tea"}, "no option 'corp'"),
        (lambda: PHOTO, {"fast": "maybe"}, "fast: "),
        (lambda: PHOTO, {"max_predictions": -1}, "max_predictions: "),
        (lambda: PHOTO, {"region": "1,2,3"}, "LEFT,TOP,RIGHT,BOTTOM"),
        (lambda: PHOTO, {"region": "-1,0,9,9"}, "LEFT,TOP,RIGHT,BOTTOM"),
        (lambda: PHOTO, {"dpi": "nan"}, "dpi: "),
        (lambda: PHOTO, {"dpi": 300, "reference_cm2": 4}, "not both"),
    ],
)
def test_bad_input_is_a_400_with_the_cause(url, content, options, cause):
    response = post(url, "diagnose", content(), **options)
    assert (response.status_code, response.json()["error"]["code"]) == (400, 3)
    assert cause in response.json()["error"]["message"]


def test_a_region_picks_one_leaf_of_a_sheet(url):
    height, width = (one := read(SAMPLE)).shape[:2]
    photo, right_half = encoded(np.hstack([one, one])), f"{width}, 0, {2 * width}, {height}"
    (leaf,) = post(url, "measure", photo, region=right_half).json()["leaves"]
    assert leaf["box"]["left"] >= width


def test_an_error_has_a_reason_for_programs(url):
    error = post(url, "measure", PHOTO, region="9000,9000,9100,9100").json()["error"]
    assert error["reason"] == "REGION_OUTSIDE_PHOTO"


def test_several_photos_in_one_form_are_one_plant(url, client):
    files = [("image", ("a.jpg", PHOTO)), ("image", ("b.jpg", b"text"))]
    answer = requests.post(f"{url}/v1/diagnose-plant", {"fast": 1}, files=files, timeout=60).json()
    assert answer["plant"] == json.loads(as_json(client.diagnose_plant([PHOTO], fast=True).plant))
    good, bad = answer["photos"]
    assert (good["diagnosis"]["image_id"], bad["refusal"]["image_id"]) == ("a.jpg", "b.jpg")
    assert "/v1/diagnose-plant" in requests.post(f"{url}/v1/diagnose", files=files, timeout=9).text


def test_each_photo_of_a_plant_may_have_its_own_region(url):
    def send(*regions):
        files, fields = [("image", ("a.jpg", PHOTO))] * 2, {"region": regions, "fast": 1}
        return requests.post(f"{url}/v1/diagnose-plant", fields, files=files, timeout=60).json()

    whole, outside = send("", "9000,9000,9100,9100")["photos"]
    assert whole["diagnosis"]["leaves"]
    assert outside["refusal"]["error"]["reason"] == "REGION_OUTSIDE_PHOTO"
    assert "once for each" in send("", "", "")["error"]["message"]


@pytest.mark.parametrize("body", [{"json": {}}, {}, {"files": {"photo": PHOTO}}])
def test_a_call_without_a_file_is_told_how_to_send_one(url, body):
    assert "curl -F image=@" in requests.post(f"{url}/v1/diagnose", **body, timeout=9).text


def test_a_raw_body_and_the_protos_json_give_what_a_form_gives(url):
    send = partial(requests.post, f"{url}/v1/diagnose", timeout=60)
    expected = post(url, "diagnose", PHOTO, fast=1, dpi=300, max_predictions=1).json()
    query = {"image_id": "leaf.jpg", "fast": "true", "dpi": 300, "max_predictions": 1}
    for kind in ("image/jpeg", "application/x-www-form-urlencoded"):  # The second is curl's own.
        assert send(PHOTO, params=query, headers={"content-type": kind}).json() == expected
    request = {
        "image": {"content": base64.b64encode(PHOTO).decode()},
        "imageId": "leaf.jpg",
        "fast": True,
        "scale": {"dpi": 300},
        "max_predictions": 1,
    }
    assert send(json=request).json() == expected
    plant = requests.post(f"{url}/v1/diagnose-plant", json={"photos": [request]}, timeout=60)
    assert plant.json()["photos"] == [{"diagnosis": expected}]
    assert "not in the URL" in send(json=request, params={"crop": "tea"}).text


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"{", "no DiagnoseRequest"),
        (b"\xff\xd8", "no DiagnoseRequest"),
        (b"7", "no DiagnoseRequest"),
        (b"[" * 5000, "no DiagnoseRequest"),
        (b"[" + b"{}," * 9000, "too many values"),
        (b'{"corp": "tea"}', "corp"),
        (b'{"crop": "\\ud800"}', "no DiagnoseRequest"),
        (b'{"\\ud800": 1}', "no DiagnoseRequest"),
        (b'{"image": "leaf.jpg"}', "no DiagnoseRequest"),
        (b'{"image": {"content": "a"}}', "no DiagnoseRequest"),
        (b'{"image": {"content": "dGV4dA=="}}', "not an image"),
        (b'{"scale": {"dpi": "NaN"}}', "the dpi is nan"),
        (b'{"scale": {"dpi": 300, "reference_cm2": 4}}', "multiple"),
    ],
    ids=lambda each: repr(each[:20]),
)
def test_bad_json_is_a_400_with_the_cause(url, body, cause):
    headers = {"content-type": "application/json; charset=utf-8"}
    response = requests.post(f"{url}/v1/diagnose", body, headers=headers, timeout=9)
    assert response.status_code == 400
    assert cause in response.json()["error"]["message"]


def test_a_service_that_is_down_is_a_503():
    with server("severity") as stopped:
        pass
    with server("--severity-server", stopped.address) as gateway:
        response = post(gateway.url, "measure", PHOTO)
        teaching = post(gateway.url, "page/teach", PHOTO, strokes="[]")
    assert teaching.json()["error"]["reason"] == "REMOTE_SEGMENTER"
    assert response.status_code == 503
    assert "the severity service" in response.json()["error"]["message"]


def test_the_tables_are_the_command_lines(url, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "=a.jpg")
    (tmp_path / "b.jpg").write_text("<html>")
    files = ["--csv=photos.csv", "--leaves-csv=leaves.csv", "--lesions-csv=lesions.csv"]
    done = leafscope("diagnose", "=a.jpg", "b.jpg", "--json", *files, cwd=tmp_path, status=1)
    for rows, query in {"photos": "", "leaves": "?rows=leaves", "lesions": "?rows=lesions"}.items():
        table = requests.post(f"{url}/v1/table{query}", done.stdout, timeout=9).content
        assert table == (tmp_path / f"{rows}.csv").read_bytes()
        assert b"\n'=a.jpg," in table
    assert "photos, leaves" in requests.post(f"{url}/v1/table?rows=x", timeout=9).text


def test_openapi_describes_what_comes_back(url):
    operation = requests.get(f"{url}/openapi.json", timeout=9).json()["paths"]["/v1/diagnose"][
        "post"
    ]
    described = operation["responses"]["200"]["content"]["application/json"]["schema"]["properties"]
    answer = post(url, "diagnose", PHOTO, include_overlay=True, include_mask=True).json()
    assert set(described) == {*answer, "drift"}
    assert (
        "Lesion area over leaf area"
        in described["severity"]["properties"]["percent"]["description"]
    )
