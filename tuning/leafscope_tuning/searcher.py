"""Chooses each trial's settings, coarse to fine, as a Ray Tune searcher built on Optuna."""

from pathlib import Path
from typing import Any

import numpy as np
import optuna
from ray import cloudpickle
from ray.tune.search import Searcher
from ray.tune.search.optuna import OptunaSearch

from leafscope_tuning.dimensions import Dimension
from leafscope_tuning.state import Round, Search, SearchTrial


class CoarseToFine(Searcher):  # type: ignore[misc]
    """Suggests trials in rounds, and records them and their results in `search`.

    The first round samples the whole space at random. Each later one narrows the space around the
    best trials, and samples it with Optuna's TPE (tree-structured Parzen estimator), which favours
    settings like those that did well. It goes on from any trials that `search` already holds.
    """

    def __init__(self, search: Search) -> None:
        super().__init__(metric="score", mode="max")
        self.search = search
        self._running: dict[str, SearchTrial] = {}
        self._unstarted = [trial for trial in search.trials if trial.status == "waiting"]
        if not search.rounds:
            search.rounds.append(Round(dimensions=search.space.dimensions, trials=[]))
        self._optuna = self._optuna_for_round()

    def suggest(self, trial_id: str) -> dict[str, Any] | str | None:
        """Give Tune the next trial, or None while a round waits for its last trials to end."""
        search = self.search
        if len(search.rounds[-1].trials) == search.space.trials and not self._unstarted:
            if self._running:
                return None
            if search.is_finished or not search.ranked():
                return str(Searcher.FINISHED)
            search.rounds.append(Round(dimensions=_narrowed(search), trials=[]))
            self._optuna = self._optuna_for_round()
        drawn, current = self._optuna.suggest(trial_id), search.rounds[-1]
        if self._unstarted:
            trial = self._unstarted.pop(0)
        else:
            settings = {
                name: each.rounded(drawn[name]) for name, each in current.dimensions.items()
            }
            trial = SearchTrial(number=len(search.trials) + 1, settings=settings)
            current.trials.append(trial)
        self._running[trial_id] = trial
        return {"number": trial.number, "settings": dict(trial.settings)}

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        """Record a trial's last report. `error` means that its worker crashed on every attempt."""
        trial, result = self._running.pop(trial_id), result or {"status": "failed"}
        trial.scores = [round(score, 6) for score in result.get("scores", [])]
        ran_every_epoch = len(trial.scores) == self.search.space.epochs
        trial.status = result.get("status", "finished" if ran_every_epoch else "stopped")
        trial.error = result.get("error", "")
        # With no result, Optuna counts it as pruned, and so avoids settings like it.
        self._optuna.on_trial_complete(trial_id, result if trial.has_score else None)

    def save(self, checkpoint_path: str) -> None:
        """Write the searcher's state, for Tune's snapshot of the experiment."""
        Path(checkpoint_path).write_bytes(cloudpickle.dumps(vars(self)))

    def restore(self, checkpoint_path: str) -> None:
        """Read back the state that `save` wrote, when Tune resumes the experiment."""
        self.__dict__.update(cloudpickle.loads(Path(checkpoint_path).read_bytes()))

    def _optuna_for_round(self) -> OptunaSearch:
        """Start a study of the current round's space, from the ended trials that lie in it."""
        search, dimensions = self.search, self.search.rounds[-1].dimensions
        optuna.logging.set_verbosity(optuna.logging.WARNING)
        # Counting the trials gives each round, and each restart within one, draws of its own.
        seed = int(np.random.default_rng([search.seed, len(search.trials)]).integers(2**32))
        study = OptunaSearch(
            {name: each.distribution for name, each in dimensions.items()},
            self.metric,
            self.mode,
            points_to_evaluate=[trial.settings for trial in self._unstarted],
            sampler=optuna.samplers.TPESampler(n_startup_trials=0, seed=seed)
            if search.rounds[1:]
            else optuna.samplers.RandomSampler(seed),
        )
        for trial in search.trials:
            inside = all(trial.settings[name] in each for name, each in dimensions.items())
            if inside and trial.status != "waiting":
                score = trial.scores[-1] if trial.has_score else None
                study.add_evaluated_point(trial.settings, score, pruned=not trial.has_score)
        return study


def _narrowed(search: Search) -> dict[str, Dimension]:
    """The next round's space: the last one, narrowed in the dimensions whose turn it is."""
    ranked, dimensions = search.ranked(), dict(search.rounds[-1].dimensions)
    for name in search.space.narrow[len(search.rounds) - 1]:
        dimensions[name] = dimensions[name].narrowed([each.settings[name] for each in ranked])
    return dimensions
