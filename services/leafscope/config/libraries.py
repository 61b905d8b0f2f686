"""Process-wide settings of TensorFlow, Ray, Hugging Face and Pillow.

Importing Leafscope changes none of them. The `leafscope` command and its Ray workers apply them
all, and a client that runs the models in its own process applies Pillow's.
"""

import os
import warnings

from leafscope.photo_files import MAX_PIXELS

_PILLOWS_DEFAULT = 89_478_485
LIBRARY_DEFAULTS = {
    "TF_ENABLE_ONEDNN_OPTS": "1",  # It trains half again as fast on a CPU.
    "TF_CPP_MIN_LOG_LEVEL": "3",  # Below this, having no GPU is logged as an error.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # A head that Ray started by itself would call out.
}


def configure_libraries() -> None:
    """Set the libraries' environment variables, unless the user has. Imports read them."""
    for name, value in LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)


def allow_large_photos() -> None:
    """Raise Pillow's pixel limit to Leafscope's own, unless the program has chosen one.

    The default refuses a phone's 200 megapixels. Decoding stays bounded: `imaging/costs.py` limits
    the memory that it really takes.
    """
    from PIL import Image

    if Image.MAX_IMAGE_PIXELS == _PILLOWS_DEFAULT:
        Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2  # Pillow warns past this, and refuses double.
        warnings.simplefilter("ignore", Image.DecompressionBombWarning)
