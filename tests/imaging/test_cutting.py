"""Cutting parts from a photo at their full detail, within a limit on memory."""

import struct
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from PIL import Image, JpegImagePlugin

from drawing import encoded
from leafscope.client.photos import image_fields
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.decoding import memory_needed, open_photo

STRIPED = Box(1500, 200, 1800, 400)
FRAME = Box(0, 0, 3200, 600)


@pytest.fixture(scope="module")
def pixels():
    """Grey, but for a patch of stripes one pixel wide, which any reduction blurs away."""
    pixels = np.full((FRAME.height, FRAME.width, 3), 128, np.uint8)
    pixels[STRIPED.slices][:, ::2], pixels[STRIPED.slices][:, 1::2] = 28, 228
    return pixels


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF"])
@pytest.mark.parametrize(("orientation", "turns"), [(1, 0), (3, 2), (6, 1)])
def test_a_box_of_the_upright_photo_keeps_its_detail(pixels, kind, orientation, turns):
    exif = Image.Exif()
    exif[0x0112] = orientation
    photo = open_photo(encoded(np.rot90(pixels, turns), kind, exif=exif))
    assert photo.frame == FRAME
    assert photo.overview.shape[1] <= 1024
    assert np.abs(photo.cut(STRIPED, 600).astype(int) - pixels[STRIPED.slices]).mean() < 8
    assert photo.cut(STRIPED, 150).shape == (100, 150, 3)


def test_a_jpeg_is_decoded_once_at_each_size_that_is_needed(pixels, monkeypatch):
    widths, draft = [], JpegImagePlugin.JpegImageFile.draft

    def noting_the_width(image, *arguments):
        draft(image, *arguments)
        widths.append(image.width)

    monkeypatch.setattr(JpegImagePlugin.JpegImageFile, "draft", noting_the_width)
    photo = open_photo(encoded(pixels, "JPEG"))
    photo.cut(FRAME, 2000)
    assert widths == [800, 1600]
    with ThreadPoolExecutor(4) as pool:
        cuts = list(pool.map(photo.cut, [STRIPED] * 8, [600] * 8))
    assert widths == [800, 1600, 3200]
    assert all((each == cuts[0]).all() for each in cuts)


def test_over_the_memory_limit_a_jpeg_gives_less_detail_and_a_png_is_refused(pixels):
    jpeg, limit = encoded(pixels, "JPEG"), 5_000_000
    assert memory_needed(jpeg, "a", limit) <= limit < memory_needed(jpeg)
    assert open_photo(jpeg, "a", limit).cut(STRIPED, 600).shape == (100, 150, 3)
    for content in (encoded(pixels), encoded(pixels, "JPEG", progressive=True)):
        with pytest.raises(InvalidInputError, match=r"a is too large: .* over the limit of 5 MB"):
            open_photo(content, "a", limit)


def jpeg_header(width, height, **options):
    content = encoded(Image.new("RGB", (40, 24)), "JPEG", **options)
    return content.replace(struct.pack(">BHH", 8, 24, 40), struct.pack(">BHH", 8, height, width))


@pytest.mark.parametrize("size", [(12_000, 9000), (16_320, 12_240)])
def test_a_phones_largest_jpeg_is_within_a_servers_limit(size):
    assert memory_needed(jpeg_header(*size), "a", 400_000_000) <= 400_000_000


def test_a_jpeg_that_stores_its_channels_apart_costs_as_much_as_a_progressive_one():
    one_channel_first = jpeg_header(9000, 9000).replace(b"\xff\xda\0\x0c\3", b"\xff\xda\0\x08\1")
    progressive = jpeg_header(9000, 9000, progressive=True)
    assert memory_needed(one_channel_first) == memory_needed(progressive)


@pytest.mark.parametrize(
    ("hosts_limit", "advice"),
    [
        (200_000_000, "over 400 megapixels; save it with fewer$"),
        (None, "over 400 megapixels; save it with fewer$"),
        (50_000_000, "over 100 megapixels; .* or raise PIL.Image.MAX_IMAGE_PIXELS"),
    ],
)
def test_a_photo_past_our_pixel_limit_or_the_hosts_is_refused(monkeypatch, hosts_limit, advice):
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", hosts_limit)
    with pytest.raises(InvalidInputError, match=advice):
        open_photo(jpeg_header(60_000, 60_000))


@pytest.mark.parametrize("form", [np.asarray, Image.fromarray])
def test_a_picture_in_memory_is_sent_at_its_full_size(pixels, form):
    assert image_fields(form(pixels))["image"].pixels.rgb == pixels.tobytes()
