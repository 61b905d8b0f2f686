"""Decodes photo files to upright sRGB pixels, and resizes them alike in training and serving."""

from leafscope.imaging.decoding import decode, read
from leafscope.imaging.pixels import Pixels, resize

__all__ = ["Pixels", "decode", "read", "resize"]
