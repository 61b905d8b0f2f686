"""Encoded photos to upright sRGB pixels, and the resize that training and serving share."""

from leafscope.imaging.decoding import decode, read
from leafscope.imaging.pixels import Pixels, resize

__all__ = ["Pixels", "decode", "read", "resize"]
