"""Coarse-to-fine search on Ray Tune, and RayJobs that run it on Kubernetes."""

import os

import leafscope_training  # noqa: F401 - It sets the variables that Ray and TensorFlow read.

for _name in (
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS",  # The search keeps its own record,
    "TUNE_DISABLE_SIGINT_HANDLER",  # and resumes from it, so Ctrl-C may simply stop it.
):
    os.environ.setdefault(_name, "1")
os.environ.setdefault("RAY_AIR_NEW_OUTPUT", "0")  # The new one prints tables even when silenced.
