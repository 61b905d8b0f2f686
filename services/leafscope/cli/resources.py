"""Tunes the command's own process for many photos at once. The library never does this."""

import ctypes
import os
import platform

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def prepare() -> None:
    """Limit NumPy and OpenCV to one thread, and tune malloc. Call it before importing them."""
    # Each core has a photo of its own, so threads within a photo would only compete.
    for name in ("OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"):
        os.environ.setdefault(name, "1")
    # Otherwise each large photo's buffers are fresh pages, which cost a sixth of its time.
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 8_000_000)
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 24_000_000)
