"""Pretrained weights, from a Hugging Face cache that the test fills."""

import hashlib

import pytest
from huggingface_hub import constants

from leafscope.errors import SetupError
from leafscope_training.networks import downloads

PIN = downloads.Pin("a" * 40, hashlib.sha256(b"weights").hexdigest())


@pytest.fixture
def snapshot(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    monkeypatch.setitem(downloads.PINS, "us/net", PIN)
    (folder := tmp_path / "models--us--net" / "snapshots" / PIN.revision).mkdir(parents=True)
    (folder / "config.json").write_text("{}")
    (folder / downloads.WEIGHTS).write_bytes(b"weights")
    return folder


def test_the_pinned_revision_is_found_offline(snapshot):
    assert downloads.download("us/net") == snapshot


def test_other_weights_under_the_same_revision_are_refused(snapshot):
    (snapshot / downloads.WEIGHTS).write_bytes(b"retrained")
    with pytest.raises(SetupError, match="do not match their checksum"):
        downloads.download("us/net")


def test_another_revision_is_not_taken_in_its_place(snapshot):
    snapshot.rename(snapshot.with_name("b" * 40))
    with pytest.raises(SetupError, match="cannot be loaded"):
        downloads.download("us/net")
