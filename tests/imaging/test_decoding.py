from io import BytesIO

import numpy as np
import pillow_heif
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageCms

from drawing import encoded, leaf
from leafscope.errors import InvalidInputError
from leafscope.imaging import decode, resize
from leafscope.photo_files import MAX_BYTES

PIXELS = leaf(spots=3, side=96)[0][:80]
KINDS = ("JPEG", "PNG", "WEBP", "AVIF", "TIFF", "BMP")
FILES = {kind: encoded(PIXELS, kind) for kind in KINDS}


def difference(first, second):
    return np.abs(first.astype(int) - second).mean()


@pytest.mark.parametrize("kind", KINDS)
def test_each_format_gives_the_same_rgb(kind):
    assert difference(decode(FILES[kind]), PIXELS) < 4


def test_cmyk_gives_the_same_rgb():
    assert difference(decode(encoded(Image.fromarray(PIXELS).convert("CMYK"), "JPEG")), PIXELS) < 4


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF", "AVIF"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    [
        (2, np.fliplr(PIXELS)),
        (3, np.rot90(PIXELS, 2)),
        (4, np.flipud(PIXELS)),
        (5, PIXELS.swapaxes(0, 1)),
        (6, np.rot90(PIXELS)),
        (7, np.rot90(PIXELS, 2).swapaxes(0, 1)),
        (8, np.rot90(PIXELS, -1)),
    ],
    ids=lambda value: value if isinstance(value, int) else "",
)
def test_orientation_is_applied_once(kind, orientation, stored):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert difference(decode(encoded(stored, kind, exif=exif)), PIXELS) < 4


def test_transparency_is_white_whatever_lies_under_it():
    assert (decode(encoded(Image.new("RGBA", (8, 8), (120, 70, 30, 0)))) == 255).all()


def test_sixteen_bits_are_scaled_not_clipped():
    assert (decode(encoded(np.full((8, 8), 0x8080, np.uint16))) == 0x80).all()


def test_a_colour_profile_is_converted_to_srgb():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"temp").replace(b"bXYZ", b"rXYZ").replace(b"temp", b"bXYZ")
    assert difference(decode(encoded(PIXELS[..., ::-1], icc_profile=swapped)), PIXELS) < 1


def heic(colour, **nclx):
    file = BytesIO()
    pillow_heif.from_pillow(Image.new("RGB", (64, 64), colour)).save(file, quality=100, **nclx)
    return file.getvalue()


@pytest.mark.parametrize(
    ("primaries", "stored"), [(1, (80, 160, 40)), (12, (100, 158, 62)), (9, (113, 155, 62))]
)
def test_a_heic_with_wide_primaries_and_no_profile_is_converted_to_srgb(primaries, stored):
    photo = heic(stored, color_primaries=primaries, transfer_characteristics=13)
    assert difference(decode(photo), np.array((80, 160, 40))) < 2


@pytest.mark.parametrize("curve", [16, 18])
def test_a_heic_with_hdr_colours_is_refused(curve):
    with pytest.raises(InvalidInputError, match="HDR"):
        decode(heic((80, 160, 40), color_primaries=9, transfer_characteristics=curve))


def test_a_broken_profile_is_ignored():
    assert (decode(encoded(PIXELS, icc_profile=b"nonsense")) == PIXELS).all()


def test_a_phone_photo_is_reduced_and_keeps_its_proportions():
    assert decode(encoded(resize(PIXELS, 4032, 3024), "JPEG")).shape == (756, 1008, 3)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "empty"),
        (lambda: b"<html>not found</html>", "not an image"),
        (lambda: encoded(PIXELS, "GIF"), "not an image"),
        (lambda: bytes(MAX_BYTES + 1), "too large"),
    ],
)
def test_bad_input_is_refused_with_its_name_and_cause(content, cause):
    with pytest.raises(InvalidInputError, match=f"a.jpg is .*{cause}"):
        decode(content(), "a.jpg")


@pytest.mark.parametrize("kind", KINDS)
def test_a_file_cut_short_is_never_half_read(kind):
    with pytest.raises(InvalidInputError, match="cut short"):
        decode(FILES[kind][: len(FILES[kind]) * 2 // 3])


@given(st.sampled_from(KINDS), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255))))
def test_a_damaged_file_is_read_or_refused(kind, changes):
    content = bytearray(FILES[kind])
    for position, value in changes:
        content[position % len(content)] = value
    try:
        pixels = decode(bytes(content))
    except InvalidInputError:
        return
    assert (pixels.dtype, pixels.shape[2:]) == (np.uint8, (3,))


@given(st.integers(1, 300), st.integers(1, 300))
def test_resizing_keeps_the_mean_colour(width, height):
    resized = resize(PIXELS, width, height)
    assert resized.shape == (height, width, 3)
    assert resized.mean() == pytest.approx(PIXELS.mean(), abs=1.5)
