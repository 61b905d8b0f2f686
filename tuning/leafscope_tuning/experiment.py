"""Runs a search's trials as one Ray Tune experiment, which Tune restores after an interruption."""

import hashlib
import math
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import optuna
import ray
from ray import tune
from ray.tune.schedulers import ASHAScheduler, FIFOScheduler, TrialScheduler

from leafscope_training.engine.passes import PassJob
from leafscope_tuning.searcher import CoarseToFine
from leafscope_tuning.space import Space
from leafscope_tuning.state import STATE, Search, SearchTrial
from leafscope_tuning.trials import train_trial

# A third of the trials go on at each of two checks: after a ninth of the epochs, and a third.
_REDUCTION = 3
# A sound trial often scores no better than chance after one epoch.
_LEAST_EPOCHS = 2
_QUIET_TUNE = {"TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1", "RAY_AIR_NEW_OUTPUT": "0"}


@dataclass(frozen=True)
class TrialResources:
    """How many trials run at once, and what each gets. `threads` of 0 sets no limit."""

    workers: int
    resources: dict[str, float]
    threads: int


def run_experiment(
    search: Search, job: PassJob, each: TrialResources, say: Callable[[str], None]
) -> None:
    """Run the search's remaining trials, saving `search.json` as each one ends.

    Tune's snapshot is restored if it was made with the same resources, folder and libraries.
    Otherwise a new experiment goes on from the trials in `search`.
    """
    setup = f"{each} {job.out} {ray.__version__} {optuna.__version__}"
    folder = work_folder(job.out) / hashlib.sha256(setup.encode()).hexdigest()[:12]
    trainable = tune.with_resources(
        tune.with_parameters(
            train_trial, job=job, folder=work_folder(job.out) / "trials", threads=each.threads
        ),
        each.resources,
    )
    with patch.dict(os.environ, _QUIET_TUNE | dict(os.environ)):
        if any(folder.glob("experiment_state-*.json")):
            tuner = tune.Tuner.restore(str(folder), trainable)
        else:
            for stale in folder.parent.glob("*/tuner.pkl"):
                shutil.rmtree(stale.parent)
            tuner = _new_tuner(search, trainable, each.workers, folder, job.out, say)
        tuner.fit()


def work_folder(out: Path) -> Path:
    """The folder for Tune's snapshots and the trials' checkpoints."""
    return out / "work" / "tune"


def scheduler_for(space: Space) -> TrialScheduler:
    """Stop the weaker trials early by successive halving (ASHA), unless the space says not to."""
    if not space.stop_early:
        return FIFOScheduler()
    # Rounded up, or a third check would stop trials just short of their last epoch.
    first = max(math.ceil(space.epochs / _REDUCTION**2), _LEAST_EPOCHS)
    # A limit past the last epoch, so that a trial that gets there ends by itself.
    return ASHAScheduler("epoch", "score", "max", space.epochs + 1, first, _REDUCTION)


def _new_tuner(
    search: Search,
    trainable: Any,
    workers: int,
    folder: Path,
    out: Path,
    say: Callable[[str], None],
) -> tune.Tuner:
    searcher, scheduler = CoarseToFine(search), scheduler_for(search.space)
    return tune.Tuner(
        trainable,
        tune_config=tune.TuneConfig(
            search_alg=searcher,
            scheduler=scheduler,
            num_samples=search.space.all_trials,
            max_concurrent_trials=workers,
            reuse_actors=True,
        ),
        run_config=tune.RunConfig(
            name=folder.name,
            storage_path=str(folder.parent),
            callbacks=[_Recorder(searcher, out, say), _SchedulerSnapshot(scheduler)],
            failure_config=tune.FailureConfig(max_failures=2),
            verbose=0,
        ),
    )


class _SchedulerSnapshot(tune.Callback):  # type: ignore[misc]
    """Adds the scheduler to Tune's snapshot, which would lose the scores that ASHA compares."""

    def __init__(self, scheduler: TrialScheduler) -> None:
        self._scheduler = scheduler

    def get_state(self) -> dict[str, Any]:
        return dict(vars(self._scheduler))

    def set_state(self, state: dict[str, Any]) -> None:
        vars(self._scheduler).update(state)


class _Recorder(tune.Callback):  # type: ignore[misc]
    """When a trial ends: saves `search.json`, prints the result, and deletes old checkpoints."""

    def __init__(self, searcher: CoarseToFine, out: Path, say: Callable[[str], None]) -> None:
        self._searcher, self._out, self._say = searcher, out, say

    def on_trial_complete(self, trial: Any, **_: Any) -> None:
        self._record(self._searcher.search.trials[trial.config["number"] - 1])

    def on_trial_error(self, trial: Any, **_: Any) -> None:
        ours = self._searcher.search.trials[trial.config["number"] - 1]
        ours.error = str(trial.get_error()).strip().splitlines()[-1]
        self._record(ours)

    def _record(self, trial: SearchTrial) -> None:
        search = self._searcher.search
        search.save(self._out / STATE)
        settings = ", ".join(f"{name} {value}" for name, value in trial.settings.items())
        result = trial.error or f"score {trial.scores[-1]:.4f} at epoch {len(trial.scores)}"
        self._say(
            f"trial {trial.number} of {search.space.all_trials} {trial.status}: "
            f"{result} ({settings})"
        )
        # This round's are kept, since the snapshot may be a few seconds behind.
        for number in range(1, search.rounds[-1].trials[0].number):
            shutil.rmtree(work_folder(self._out) / "trials" / str(number), ignore_errors=True)
