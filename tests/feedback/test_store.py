import io
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image

from drawing import encoded, leaf
from leafscope.errors import InvalidInputError, OverloadedError, SetupError, UnavailableError
from leafscope.feedback.examples import FeedbackPhoto
from leafscope.feedback.store import FeedbackStore
from leafscope.imaging.boxes import Box
from leafscope.imaging.decoding import open_photo
from leafscope.imaging.photo import Photo
from leafscope.models.bundle import Bundle
from leafscope_training.dataset.discovery import discover


def example(label, shade=0):
    return FeedbackPhoto.of(Photo.of(np.full((8, 8, 3), shade, np.uint8)), label)


def filed(folder):
    return sorted(each.relative_to(folder).as_posix() for each in folder.rglob("*.*"))


def test_teaching_reads_every_label_back_as_it_was_sent(tmp_path):
    labels = [each.label for each in Bundle.named("classifier").manifest.labels]
    labels += ["okra/test", "okra/leaf", "data/images", "sweet_potato/scab", "मिर्च/रोग"]
    store = FeedbackStore(str(tmp_path), 10**9)
    for shade, label in enumerate(labels):
        store.add(example(label, 2 * shade))
    found = discover(tmp_path)
    assert sorted(each.label for each in found) == sorted(labels)
    assert {each.split for each in found} == {""}


def test_only_upright_pixels_are_kept():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation], exif[ExifTags.Base.Make] = 6, "a-secret"
    exif[ExifTags.IFD.GPSInfo] = {ExifTags.GPS.GPSLatitude: (52.0, 12.0, 0.0)}
    wide = Image.fromarray(leaf(3, 0)[0]).resize((3000, 1500))
    sent = encoded(np.asarray(wide), "JPEG", exif=exif, xmp=b"a-secret", comment="a-secret")
    assert Image.open(io.BytesIO(sent)).getexif().get_ifd(ExifTags.IFD.GPSInfo)

    content = FeedbackPhoto.of(open_photo(sent), "okra/rust").content
    kept = Image.open(io.BytesIO(content))
    assert (kept.size, [marker for marker, _ in kept.applist]) == ((1024, 2048), ["APP0"])
    assert b"a-secret" not in content
    part = FeedbackPhoto.of(open_photo(sent), "okra/rust", Box(0, 0, 300, 200))
    assert Image.open(io.BytesIO(part.content)).size == (300, 200)


@given(st.text(max_size=60).map("{0}/{0}".format) | st.text("./\\a_ \0", max_size=9))
def test_no_label_leads_out_of_the_folder(text):
    try:
        folder, _ = Path(example(text).path).parts
    except InvalidInputError as error:
        assert error.reason == "BAD_LABEL"  # noqa: PT017
    else:
        assert not set(folder) & set("./\\\0")
        assert len(folder.encode()) < 255


def test_a_full_store_takes_only_corrections_until_there_is_room(tmp_path):
    first, second = (FeedbackStore(str(tmp_path), 100_000) for _ in range(2))
    first.add(rust := example("okra/rust"))
    second.add(healthy := example("okra/healthy", 50))
    with pytest.raises(OverloadedError) as caught:
        first.add(third := example("okra/rust", 100))
    assert caught.value.reason == "FEEDBACK_FULL"
    first.add(rust)
    first.add(example("okra/mildew"))
    assert filed(tmp_path) == [healthy.path, f"okra___mildew/{rust.id}.jpg"]
    (tmp_path / healthy.path).unlink()
    first.add(third)
    assert third.path in filed(tmp_path)


def test_a_place_that_cannot_be_used_is_named_only_to_the_operator(tmp_path):
    (tmp_path / "okra___rust").touch()
    for place, cause in ((tmp_path / "okra___rust", "cannot be written"), ("ftp://a/b", "s3://")):
        with pytest.raises(SetupError, match=cause):
            FeedbackStore(str(place), 10**6)
    with pytest.raises(UnavailableError, match=r"^the feedback store is unavailable$"):
        FeedbackStore(str(tmp_path), 10**6).add(example("okra/rust"))
