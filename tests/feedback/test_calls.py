import asyncio
import json

import pytest
import requests

from calls import post
from drawing import SAMPLE, encoded, leaf
from leafscope.client import AsyncClient, Client, InvalidInputError, SetupError
from processes import server


def test_feedback_is_off_unless_it_is_asked_for(address, url):
    with pytest.raises(SetupError) as caught:
        Client(address).send_feedback(SAMPLE, "okra/rust")
    assert caught.value.reason == "FEEDBACK_OFF"
    reply = post(url, "feedback", SAMPLE.read_bytes(), label="okra/rust")
    assert (reply.status_code, reply.json()["error"]["reason"]) == (501, "FEEDBACK_OFF")


def test_each_way_of_calling_files_the_photo_and_logs_no_name(tmp_path):
    photos = [encoded(leaf(3, seed)[0]) for seed in range(3)]
    with server("--feedback", tmp_path / "kept") as process, Client(process.address) as client:
        first = client.send_feedback(photos[0], "Maize Rust", image_id="private", result_id="r1")
        second = asyncio.run(AsyncClient(process.address).send_feedback(photos[1], "no_leaf"))
        third = post(process.url, "feedback", photos[2], "private", label="Okra/Leaf curl").json()

        for photo, label, options, cause in (
            (photos[0], "rust", {}, "is no label"),
            (b"text", "okra/rust", {}, "not an image"),
            (photos[0], "okra/rust", {"result_id": "a\nb"}, "not an id"),
            (photos[0], "okra/rust", {"region": (5000, 0, 5001, 1)}, "outside the photo"),
        ):
            with pytest.raises(InvalidInputError, match=cause):
                client.send_feedback(photo, label, **options)
        url, foreign = f"{process.url}/v1/feedback?label=a/b", {"sec-fetch-site": "cross-site"}
        assert "other sites" in requests.post(url, photos[0], headers=foreign, timeout=9).text
        process.terminate()
        log = process.log()

    assert sorted(tmp_path.rglob("*.*")) == [
        tmp_path / "kept" / "corn___rust" / f"{first.feedback_id}.jpg",
        tmp_path / "kept" / "no_leaf" / f"{second.feedback_id}.jpg",
        tmp_path / "kept" / "okra___leaf_curl" / f"{third['feedback_id']}.jpg",
    ]
    (line,) = [x for x in map(json.loads, log.splitlines()) if x.get("result_id") == "r1"]
    assert (line["feedback_id"], line["label"]) == (first.feedback_id, "corn/rust")
    assert "private" not in log
