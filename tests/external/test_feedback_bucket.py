"""Feedback into a bucket, on moto's S3 server."""

import os

import pytest
import requests
from moto.server import ThreadedMotoServer
from obstore.store import S3Store

from drawing import SAMPLE, leaf
from leafscope.client import Client, OverloadedError, UnavailableError
from leafscope.imaging import decode
from processes import server


def test_a_bucket_is_filled_to_its_quota_and_its_outage_stops_no_diagnosis():
    s3 = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    s3.start()
    endpoint = "http://{}:{}".format(*s3.get_host_and_port())
    # With keys and an endpoint given, the library looks for neither elsewhere.
    keys = {"access_key_id": "test", "secret_access_key": "test", "endpoint": endpoint}
    env = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")}
    env |= {f"AWS_{name.upper()}": x for name, x in (keys | {"allow_http": "true"}).items()}
    options = "--feedback", "s3://leaves/season", "--feedback-quota-mb", 1
    with server(*options, env=env) as process, Client(process.address) as client:
        try:
            requests.put(f"{endpoint}/leaves", timeout=30).raise_for_status()
            client.send_feedback(SAMPLE, "okra/rust")
            kept = client.send_feedback(SAMPLE, "okra/mildew")
            bucket = S3Store("leaves", **keys, client_options={"allow_http": True})
            (path,) = [each["path"] for each in bucket.list().collect()]
            assert path == f"season/okra___mildew/{kept.feedback_id}.jpg"
            assert (
                decode(bytes(bucket.get(path).bytes())).shape == decode(SAMPLE.read_bytes()).shape
            )

            with pytest.raises(OverloadedError, match="quota"):  # noqa: PT012
                for seed in range(20):
                    client.send_feedback(leaf(3, seed)[0], "okra/rust")
            assert 0 < sum(each["size"] for each in bucket.list().collect()) <= 10**6
        finally:
            s3.stop()
        with pytest.raises(UnavailableError, match="feedback store"):
            client.send_feedback(SAMPLE, "okra/rust")
        assert client.classify(SAMPLE, fast=True).predictions
