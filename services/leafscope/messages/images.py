"""Converts between photos and the API's image messages."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from leafscope.errors import InvalidInputError
from leafscope.execution import calls
from leafscope.execution.memory import MemoryPool
from leafscope.imaging.costs import MAX_MEMORY
from leafscope.imaging.decoding import from_memory, memory_needed, open_photo
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import Pixels
from leafscope.v1.image_pb2 import Image, RawPixels

_LONGEST_NAME = 300  # A status message travels in a header, and headers are small.
_MEMORY_OUTSIDE_A_SERVER = MemoryPool(2 * MAX_MEMORY, MAX_MEMORY)


@contextmanager
def opened(image: Image, image_id: str) -> Iterator[Photo]:
    """Decode a request's photo, once there is memory for it, and hold that memory in the block."""
    name = image_id[-_LONGEST_NAME:] or "the photo"
    if not image.WhichOneof("form"):
        raise InvalidInputError(f"{name} is missing; put the file's bytes in image.content")
    if image.HasField("pixels"):
        yield Photo.of(array_of(image.pixels, name))
        return
    pool = calls.current().memory or _MEMORY_OUTSIDE_A_SERVER

    def cost_of(content: bytes) -> int:
        return len(content) + memory_needed(content, name, pool.photo_limit)

    # Reading `image.content` copies it. So the copy is counted, and none is held while waiting.
    with pool.reserved(cost_of(image.content)):
        with calls.step("decode"):
            photo = open_photo(image.content, name, pool.photo_limit)
        yield photo


def pixels_of(image: Image, image_id: str) -> Pixels:
    """A request's whole photo, at most `WORKING_SIDE` pixels a side."""
    with opened(image, image_id) as photo:
        return photo.overview


def array_of(message: RawPixels, name: str = "the picture") -> Pixels:
    """Convert a `RawPixels` message to an array, checking its size."""
    width, height, rgb = message.width, message.height, message.rgb
    if not rgb or len(rgb) != width * height * 3:
        raise InvalidInputError(
            f"{name} has {len(rgb)} bytes for {width} x {height} pixels; send three for each pixel"
        )
    return np.frombuffer(rgb, np.uint8).reshape(height, width, 3)


def raw_pixels(pixels: Pixels) -> RawPixels:
    """Pixels as a message."""
    height, width = pixels.shape[:2]
    return RawPixels(width=width, height=height, rgb=pixels.tobytes())


def raw_image(pixels: Pixels) -> Image:
    """Wrap pixels in an `Image` message, which the receiver need not decode."""
    return Image(pixels=raw_pixels(pixels))


def picture_message(picture: Any) -> Image:
    """A Pillow image or a NumPy array as a message, at its full size."""
    return raw_image(from_memory(picture))
