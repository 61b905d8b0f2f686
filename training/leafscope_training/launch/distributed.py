"""Trains on several Ray Train workers, which divide each batch and sum their gradients."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Any

import ray.train
from ray.train.tensorflow import TensorflowTrainer
from ray.util.queue import Queue
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy
from rich.progress import Progress

from leafscope.config.libraries import allow_large_photos
from leafscope.errors import LeafscopeError
from leafscope_training.engine import devices, journal
from leafscope_training.engine.checkpoints import State
from leafscope_training.engine.passes import PassJob
from leafscope_training.engine.progress import progress_bars
from leafscope_training.launch import ray_cluster
from leafscope_training.launch.loopback import keep_listeners_to_loopback

_MOST_FAILURES = 3


def train_on_ray(
    jobs: list[PassJob], *, address: str | None, workers: int, gpus: int, storage: str | None
) -> None:
    """Train each job on Ray workers, and copy its last checkpoint into its work folder."""
    for job in jobs:
        if job.recipe.cache_trunk and not gpus:
            with progress_bars() as progress:
                job.start(progress)  # Fills the cache, which on CPUs needs the trunk converted.
    with ray_cluster.connected(address, workers, gpus) as resources, _printer() as lines:
        scaling = ray.train.ScalingConfig(
            num_workers=workers,
            use_gpu=gpus > 0,
            resources_per_worker=resources,
            # A worker on CPUs takes all of its machine's cores, so it should have its own.
            placement_strategy="PACK" if gpus else "SPREAD",
        )
        for job in jobs:
            # Named by its settings, so that running the command again resumes it.
            run = ray.train.RunConfig(
                name=job.checkpoints.folder.name,
                storage_path=_location(storage or str(job.out / "work" / "ray")),
                failure_config=ray.train.FailureConfig(max_failures=_MOST_FAILURES),
                checkpoint_config=ray.train.CheckpointConfig(num_to_keep=2),
            )
            trainer = TensorflowTrainer(
                _work,
                train_loop_config={"job": job, "lines": lines},
                scaling_config=scaling,
                run_config=run,
            )
            try:
                result = trainer.fit()
            except ray.train.TrainingFailedError as error:
                cause = str(error).strip().splitlines()[-1]
                raise LeafscopeError(f"training failed on every attempt: {cause}") from error
            job.checkpoints.save(_state_in(result.checkpoint))


def _work(config: dict[str, Any]) -> None:
    os.environ.pop("TF_USE_LEGACY_KERAS", None)  # Ray asks for Keras 2, whose `fit` it expects.
    allow_large_photos()
    job, gpus = config["job"], len(ray.get_gpu_ids())
    devices.check_gpus(gpus)
    strategy = devices.worker_strategy(gpus)
    if ip_address(ray.util.get_node_ip_address()).is_loopback:
        keep_listeners_to_loopback()
    progress = Progress(disable=True)
    trained, trainer = job.start(progress, strategy, _RayCheckpoints())
    say = config["lines"].put
    if _is_chief():
        replicas, done = strategy.num_replicas_in_sync, len(trainer.history)
        say(f"{job.recipe.name}: training on {replicas} devices, with {done} epochs done")
    for epoch in trainer.epochs(progress):
        if _is_chief():
            say(journal.record(job, trained, epoch))


@contextmanager
def _printer() -> Iterator[Queue]:
    """Yield a queue whose lines, from any worker, are printed on this process's stderr."""

    def relay() -> None:
        for line in iter(lines.get, None):
            print(line, file=sys.stderr, flush=True)

    # On this node, so that it is not lost with a worker's.
    here = NodeAffinitySchedulingStrategy(ray.get_runtime_context().get_node_id(), soft=True)
    lines = Queue(actor_options={"num_cpus": 0, "scheduling_strategy": here})
    thread = threading.Thread(target=relay, daemon=True)
    thread.start()
    try:
        yield lines
    finally:
        lines.put(None)
        thread.join()


class _RayCheckpoints:
    """Stores checkpoints through Ray Train, which hands the latest to restarted workers."""

    def latest(self) -> State | None:
        checkpoint = ray.train.get_checkpoint()
        return _state_in(checkpoint) if checkpoint else None

    def save(self, state: State) -> None:
        with tempfile.TemporaryDirectory() as folder:
            if _is_chief():
                state.write(Path(folder))
            checkpoint = ray.train.Checkpoint.from_directory(folder) if _is_chief() else None
            ray.train.report({"step": state.step}, checkpoint)


def _is_chief() -> bool:
    return bool(ray.train.get_context().get_world_rank() == 0)


def _state_in(checkpoint: ray.train.Checkpoint) -> State:
    with checkpoint.as_directory() as folder:
        return State.read(Path(folder))


def _location(storage: str) -> str:
    return storage if "://" in storage else str(Path(storage).absolute())
