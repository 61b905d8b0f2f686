"""Connects to a Ray cluster, or starts a local one that stays on loopback and never calls out."""

import os
import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

import ray

from leafscope.config.libraries import LIBRARY_DEFAULTS
from leafscope.errors import SetupError
from leafscope.execution.parallel import usable_cores

_DEFAULTS = LIBRARY_DEFAULTS | {
    "RAY_USAGE_STATS_ENABLED": "0",
    # Otherwise Ray shows every GPU to a worker that was given none, and TensorFlow takes them all.
    "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "1",
    "RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S": "600",  # A busy or new node needs over a minute.
    "RAY_TRAIN_HEALTH_CHECK_INTERVAL_S": "0.25",  # Workers wait this long at each checkpoint.
}
_FOR_A_LOCAL_RAY = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Despite its name, this keeps any Ray on loopback.
    "RAY_TRAIN_ENABLE_PREEMPTION_WATCHER": "0",
    "NCCL_SOCKET_IFNAME": "lo",
}


@contextmanager
def connected(
    address: str | None, workers: int = 1, gpus_each: int = 0
) -> Iterator[dict[str, float]]:
    """Connect to Ray for the length of a `with` block, and give each worker's resources.

    With no address, a local Ray is started, and its workers divide the cores, however few. A
    cluster's GPUs are not counted beforehand, because it may not have started its nodes yet.
    """
    local = address in (None, "", "local")  # The last is Ray's own word for starting a head.
    cores = max(usable_cores(), workers)
    variables = {name: os.environ.get(name, value) for name, value in _DEFAULTS.items()}
    if local:
        variables |= _FOR_A_LOCAL_RAY
        # Without this, Ray would make a token and leave it in the user's home folder.
        os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
    options = {
        "runtime_env": {"env_vars": variables},
        "logging_level": "error",
        "log_to_driver": False,  # The workers' own output is in Ray's log folder.
    }
    with ExitStack() as stack:
        stack.enter_context(patch.dict(os.environ, variables))
        if local:
            stack.enter_context(_private_head())
            # Ray asks the clouds' metadata services about any TPUs that it is left to count.
            options |= {"num_cpus": cores, "resources": {"TPU": 0}, "include_dashboard": False}
        try:
            ray.init("local" if local else address, **options)
        except ConnectionError as error:
            raise SetupError(f"there is no Ray cluster at {address or 'localhost'}") from error
        stack.callback(ray.shutdown)
        found = int(ray.cluster_resources().get("GPU", 0))
        if local and workers * gpus_each > found:
            raise SetupError(
                f"{workers * gpus_each} GPUs are asked for, and this machine has {found}; lower "
                "--gpus-per-worker, or use `leafscope cluster submit`"
            )
        yield {"CPU": cores // workers if local else 1} | ({"GPU": gpus_each} if gpus_each else {})


@contextmanager
def _private_head() -> Iterator[None]:
    """Change the two things about a local Ray that `ray.init` has no option for.

    Ray decides whether to leave loopback when it is imported, which may already have happened. And
    even with the dashboard and usage statistics off, it starts an API server, whose one remaining
    job is to ask the clouds' metadata services where it runs. If a later Ray renames either, this
    fails with an error and starts nothing.
    """
    with (
        patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        patch("ray._private.services.start_api_server", return_value=("", None)),
    ):
        yield
