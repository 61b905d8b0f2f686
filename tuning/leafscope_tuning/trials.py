"""Trains one trial of a search, in a Ray worker."""

import math
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import ray
from ray import tune
from rich.progress import Progress

from leafscope.config.libraries import allow_large_photos
from leafscope.errors import LeafscopeError
from leafscope_training.engine import devices
from leafscope_training.engine.checkpoints import FolderCheckpoints
from leafscope_training.engine.loop import DivergedError
from leafscope_training.engine.passes import PassJob
from leafscope_tuning.space import with_settings


def train_trial(config: dict[str, Any], job: PassJob, folder: Path, threads: int) -> None:
    """Train `job` with the trial's settings, and report its validation score after each epoch.

    A trial that was interrupted goes on from its checkpoint in `folder`. `threads` of 0 lets
    TensorFlow use every core.
    """
    progress, scores = Progress(disable=True), []
    allow_large_photos()
    devices.limit_threads(threads)
    keras.backend.clear_session()  # The process is reused, which spares starting TensorFlow.
    try:
        devices.check_gpus(len(ray.get_gpu_ids()))
        job = replace(job, recipe=with_settings(job.recipe, config["settings"]))
        own = folder / str(config["number"]) / job.checkpoints.folder.name
        _, trainer = job.start(progress, checkpoints=FolderCheckpoints(own))
        for epoch in chain(list(trainer.history), trainer.epochs(progress)):
            scores.append(epoch.val_score)
            tune.report({"epoch": epoch.number, "score": epoch.val_score, "scores": scores[:]})
    except LeafscopeError as error:  # Reported, since Tune would retry an error that is raised.
        status = "diverged" if isinstance(error, DivergedError) else "failed"
        fault = {"status": status, "error": str(error), "scores": scores}
        tune.report({"epoch": 0, "score": math.nan, **fault})
