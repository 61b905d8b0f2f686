"""The Ray cluster to work on: the one at an address, or one started here for this command."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from unittest.mock import patch

import ray

from leafscope.errors import SetupError
from leafscope.execution.parallel import usable_cores

# The workers' own output is in Ray's log folder.
_QUIET = {"logging_level": "error", "log_to_driver": False}
# Otherwise Ray shows every GPU to a worker that was given none, and TensorFlow takes them all.
_IN_WORKERS = {"RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "1"}
# NCCL would listen on the machine's network interface.
_IN_LOCAL_WORKERS = _IN_WORKERS | {"NCCL_SOCKET_IFNAME": "lo"}


@contextmanager
def connected(
    address: str | None, workers: int = 1, gpus_each: int = 0
) -> Iterator[dict[str, float]]:
    """Connect to Ray, and give the resources that each worker should ask for.

    With no address, a local Ray is started, and its workers divide the cores, however few. A
    cluster's GPUs are not counted beforehand, because it may not have started its nodes yet.
    """
    cores = max(usable_cores(), workers)
    if address == "local":  # Ray's own word for starting a head, which only `_start_head` may do.
        address = None
    if address:
        try:
            ray.init(address, runtime_env={"env_vars": _IN_WORKERS}, **_QUIET)
        except ConnectionError as error:
            raise SetupError(f"there is no Ray cluster at {address}") from error
    else:
        _start_head(cores)
    try:
        found = int(ray.cluster_resources().get("GPU", 0))
        if not address and workers * gpus_each > found:
            raise SetupError(
                f"{workers * gpus_each} GPUs are asked for, and this machine has {found}; lower "
                "--gpus-per-worker, or use `leafscope cluster submit`"
            )
        yield {"CPU": 1 if address else cores // workers} | (
            {"GPU": gpus_each} if gpus_each else {}
        )
    finally:
        ray.shutdown()


def _start_head(cores: int) -> None:
    """Start a local Ray that calls out to nothing.

    Even with the dashboard and usage statistics off, Ray starts an API server, whose one remaining
    job is to ask the clouds' metadata services where it runs. No setting prevents that, so the
    server is not started. Ray also asks those services about any TPUs that it is left to count.
    """
    # Without this, Ray would make a token and leave it in the user's home folder.
    os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
    with patch("ray._private.services.start_api_server", return_value=("", None)):
        ray.init(
            "local",
            num_cpus=cores,
            resources={"TPU": 0},
            include_dashboard=False,
            runtime_env={"env_vars": _IN_LOCAL_WORKERS},
            **_QUIET,
        )
