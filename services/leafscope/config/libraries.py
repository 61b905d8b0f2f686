"""Default settings that TensorFlow, Ray and Hugging Face read from the environment on import.

Importing Leafscope changes no environment variable. The `leafscope` command applies these.
"""

import os

LIBRARY_DEFAULTS = {
    "TF_ENABLE_ONEDNN_OPTS": "1",  # It trains half again as fast on a CPU.
    "TF_CPP_MIN_LOG_LEVEL": "3",  # Below this, having no GPU is logged as an error.
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # A head that Ray started by itself would call out.
}


def configure_libraries() -> None:
    """Set those of the defaults that the user has not. Call it before importing the libraries."""
    for name, value in LIBRARY_DEFAULTS.items():
        os.environ.setdefault(name, value)
