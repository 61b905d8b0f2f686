"""Datasets, networks, training, evaluation and export for Leafscope's models."""

import os

# These are read when the libraries are imported. oneDNN trains half again as fast on a CPU.
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "2")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
