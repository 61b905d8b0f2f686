"""Runs a round's trials on Ray Tune, which stops the weak ones early."""

import math
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Any

import keras
import ray
from ray import tune
from ray.tune.schedulers import ASHAScheduler, FIFOScheduler
from rich.progress import Progress

from leafscope.errors import LeafscopeError
from leafscope_training.engine import devices
from leafscope_training.engine.checkpoints import FolderCheckpoints
from leafscope_training.engine.loop import DivergedError
from leafscope_training.engine.passes import PassJob
from leafscope_tuning.space import with_settings
from leafscope_tuning.state import Search, Trial

# A third of the trials go on at each of two checks: after a ninth of the epochs, and a third.
_REDUCTION = 3
# A sound trial often scores no better than chance after one epoch.
_LEAST_EPOCHS = 2


@dataclass(frozen=True)
class TrialResources:
    """How many trials run at once, and what each gets. `threads` of 0 sets no limit."""

    workers: int
    resources: dict[str, float]
    threads: int


def run_waiting(
    search: Search, job: PassJob, bench: TrialResources, on_end: Callable[[Trial], None]
) -> None:
    """Run the trials that have no result yet, and fill in each one as it ends."""
    waiting = {trial.number: trial for trial in search.trials if trial.status == "waiting"}
    trainable = tune.with_parameters(_train, job=job, trials=waiting, threads=bench.threads)
    tune.Tuner(
        tune.with_resources(trainable, bench.resources),
        param_space={"number": tune.grid_search(list(waiting))},
        tune_config=tune.TuneConfig(
            scheduler=_scheduler(search), max_concurrent_trials=bench.workers, reuse_actors=True
        ),
        run_config=tune.RunConfig(
            storage_path=str(job.out / "work" / "tune"),
            callbacks=[_Recorder(waiting, job, on_end)],
            failure_config=tune.FailureConfig(max_failures=2),
            verbose=0,
        ),
    ).fit()


def _scheduler(search: Search) -> Any:
    """It is shown the trials that have ended, so that neither a round nor a resume starts blind."""
    epochs = search.space.epochs
    if not search.space.stop_early:
        return FIFOScheduler()
    first = max(epochs // _REDUCTION**2, _LEAST_EPOCHS)
    # A limit past the last epoch, so that a trial that gets there ends by itself.
    scheduler = ASHAScheduler("epoch", "score", "max", epochs + 1, first, _REDUCTION)
    for trial in search.trials:
        ended = _Ended(f"ended-{trial.number}")
        scheduler.on_trial_add(None, ended)
        for epoch, score in enumerate(trial.scores, start=1):
            scheduler.on_trial_result(None, ended, {"epoch": epoch, "score": score})
    return scheduler


@dataclass(frozen=True)
class _Ended:
    trial_id: str


def _train(config: dict[str, int], job: PassJob, trials: dict[int, Trial], threads: int) -> None:
    trial, progress, scores = trials[config["number"]], Progress(disable=True), []
    devices.limit_threads(threads)
    keras.backend.clear_session()  # The process is reused, which spares starting TensorFlow.
    try:
        devices.check_gpus(len(ray.get_gpu_ids()))
        job = replace(job, recipe=with_settings(job.recipe, trial.settings))
        _, trainer = job.start(progress, checkpoints=FolderCheckpoints(_folder(job, trial)))
        for epoch in chain(list(trainer.history), trainer.epochs(progress)):
            scores.append(epoch.val_score)
            tune.report({"epoch": epoch.number, "score": epoch.val_score, "scores": scores[:]})
    except LeafscopeError as error:
        status = "diverged" if isinstance(error, DivergedError) else "failed"
        fault = {"status": status, "error": str(error), "scores": scores}
        tune.report({"epoch": 0, "score": math.nan, **fault})


def _folder(job: PassJob, trial: Trial) -> Path:
    return (
        job.checkpoints.folder.with_name("trials") / str(trial.number) / job.checkpoints.folder.name
    )


class _Recorder(tune.Callback):  # type: ignore[misc]
    def __init__(
        self, trials: dict[int, Trial], job: PassJob, on_end: Callable[[Trial], None]
    ) -> None:
        self._trials, self._job, self._on_end = trials, job, on_end

    def __getstate__(self) -> dict[str, Any]:
        return {}  # Tune pickles its callbacks for a resume of its own, which is never used.

    def on_trial_complete(self, trial: Any, **_: Any) -> None:
        whole = len(trial.last_result["scores"]) == self._job.recipe.epochs
        self._end(trial, {"status": "finished" if whole else "stopped"} | trial.last_result)

    def on_trial_error(self, trial: Any, **_: Any) -> None:
        cause = str(trial.get_error()).strip().splitlines()[-1]
        self._end(trial, trial.last_result | {"status": "failed", "error": cause})

    def _end(self, trial: Any, result: dict[str, Any]) -> None:
        ours = self._trials[trial.config["number"]]
        ours.status, ours.error = result["status"], result.get("error", "")
        ours.scores = [round(score, 6) for score in result.get("scores", [])]
        self._on_end(ours)
        shutil.rmtree(_folder(self._job, ours).parent, ignore_errors=True)
