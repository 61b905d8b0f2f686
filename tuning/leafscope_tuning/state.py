"""The record of a search, `search.json`: its settings, and every trial with its scores."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict

from leafscope.storage.documents import StrictModel
from leafscope.storage.outputs import atomic_write
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.dimensions import Dimension, Value
from leafscope_tuning.space import Space

STATE = "search.json"
type TrialStatus = Literal["waiting", "finished", "stopped", "diverged", "failed"]


class SearchTrial(StrictModel):
    """One training run of a search. `scores` has its validation score after each epoch."""

    model_config = ConfigDict(frozen=False)

    number: int
    settings: dict[str, Value]
    status: TrialStatus = "waiting"
    scores: list[float] = []
    error: str = ""

    @property
    def has_score(self) -> bool:
        """Whether it ran to its end or was stopped early, without diverging or failing."""
        return self.status in ("finished", "stopped")


class Round(StrictModel):
    """One round of a search: the ranges that it samples, and its trials so far."""

    dimensions: dict[str, Dimension]
    trials: list[SearchTrial]


class Search(StrictModel):
    """A search: what was asked for, and the rounds that have begun."""

    format_version: Literal[1]
    recipe: Recipe
    space: Space
    seed: int
    data_digest: str
    rounds: list[Round] = []

    @property
    def trials(self) -> list[SearchTrial]:
        return [trial for each in self.rounds for trial in each.trials]

    @property
    def ended(self) -> int:
        """The number of trials that have ended, in whatever way."""
        return sum(trial.status != "waiting" for trial in self.trials)

    @property
    def is_finished(self) -> bool:
        """Whether every trial of every round has ended."""
        return self.ended == self.space.all_trials

    def ranked(self) -> list[SearchTrial]:
        """The trials that have a score, best first: by the epochs run, then by the last score."""
        scored = [trial for trial in self.trials if trial.has_score]
        return sorted(scored, key=lambda trial: (-len(trial.scores), -trial.scores[-1]))

    def save(self, path: Path) -> None:
        """Write the file, whole or not at all."""
        with atomic_write(path) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")
