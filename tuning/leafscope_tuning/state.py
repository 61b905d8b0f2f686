"""search.json: all that a search has drawn and found, from which it resumes."""

from pathlib import Path
from typing import Literal

from pydantic import ConfigDict

from leafscope.storage.documents import StrictModel
from leafscope.storage.outputs import atomic_write
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.dimensions import Dimension, Value
from leafscope_tuning.space import Space

TrialStatus = Literal["waiting", "finished", "stopped", "diverged", "failed"]


class Trial(StrictModel):
    """One setting of every dimension. `scores` has the validation score after each epoch."""

    model_config = ConfigDict(frozen=False)

    number: int
    settings: dict[str, Value]
    status: TrialStatus = "waiting"
    scores: list[float] = []
    error: str = ""


class Round(StrictModel):
    """The space as it stood, and the trials drawn from it."""

    dimensions: dict[str, Dimension]
    trials: list[Trial]


class Search(StrictModel):
    """The whole file."""

    format_version: Literal[1]
    recipe: Recipe
    space: Space
    seed: int
    data_digest: str
    rounds: list[Round] = []

    @property
    def trials(self) -> list[Trial]:
        return [trial for each in self.rounds for trial in each.trials]

    def ranked(self) -> list[Trial]:
        """The sound trials, best first: by how far they got, and then by their last score."""
        sound = [trial for trial in self.trials if trial.status in ("finished", "stopped")]
        return sorted(sound, key=lambda trial: (-len(trial.scores), -trial.scores[-1]))

    def save(self, path: Path) -> None:
        with atomic_write(path) as draft:
            draft.write_text(self.model_dump_json(indent=1), encoding="utf-8")
