"""Coarse to fine: rounds of random trials, each in a space narrowed around the best so far."""

from collections.abc import Callable
from pathlib import Path

import numpy as np

from leafscope.errors import SetupError
from leafscope_training.engine.passes import PassJob
from leafscope_training.launch import ray_cluster
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.space import Space
from leafscope_tuning.state import Round, Search, Trial
from leafscope_tuning.trials import TrialResources, run_waiting

STATE = "search.json"


def search(
    recipe: Recipe,
    space: Space,
    data: Path,
    out: Path,
    *,
    seed: int,
    address: str | None,
    workers: int,
    gpus: int,
    say: Callable[[str], None],
) -> Search:
    """Run what is left of the search in `out`. Test photos are never opened."""
    job = PassJob(space.pass_in(recipe), task_for(recipe, data), recipe.seed, out.absolute())
    asked = Search(
        format_version=1, recipe=recipe, space=space, seed=seed, data_digest=job.task.data_digest
    )
    state = _resumed(asked, out / STATE)

    def on_end(trial: Trial) -> None:
        state.save(out / STATE)
        say(_described(trial, total=space.trials * (len(space.narrow) + 1)))

    def is_waiting() -> bool:
        return any(trial.status == "waiting" for trial in state.trials)

    if not is_waiting() and len(state.rounds) > len(space.narrow):
        return state
    with ray_cluster.connected(address, workers, gpus) as resources:
        bench = TrialResources(workers, resources, threads=0 if gpus else int(resources["CPU"]))
        while is_waiting() or len(state.rounds) <= len(space.narrow):
            if not is_waiting():
                state.rounds.append(next_round(state))
                state.save(out / STATE)
            run_waiting(state, job, bench, on_end)
            if not state.ranked():
                (out / STATE).unlink()  # Nothing was found, so a new try starts afresh.
                raise SetupError(f"no trial of the first round worked: {state.trials[0].error}")
    return state


def next_round(state: Search) -> Round:
    """The round after those that have ended. It depends only on the seed and their results."""
    dimensions = state.space.dimensions
    if state.rounds:
        ranked, dimensions = state.ranked(), dict(state.rounds[-1].dimensions)
        for name in state.space.narrow[len(state.rounds) - 1]:
            dimensions[name] = dimensions[name].narrowed([each.settings[name] for each in ranked])
    rng, first = np.random.default_rng([state.seed, len(state.rounds)]), len(state.trials) + 1
    trials = [
        Trial(number=number, settings={name: each.sample(rng) for name, each in dimensions.items()})
        for number in range(first, first + state.space.trials)
    ]
    return Round(dimensions=dimensions, trials=trials)


def _resumed(asked: Search, path: Path) -> Search:
    if not path.exists():
        return asked
    stored = Search.load(path)
    space = "space, --trials or --epochs"
    names = {"recipe": "recipe", "space": space, "seed": "seed", "data_digest": "dataset"}
    for field, name in names.items():
        if getattr(stored, field) != getattr(asked, field):
            raise SetupError(f"{path} is a search with another {name}; choose another --out")
    return stored


def _described(trial: Trial, total: int) -> str:
    settings = ", ".join(f"{name} {value}" for name, value in trial.settings.items())
    result = trial.error or f"score {trial.scores[-1]:.4f} at epoch {len(trial.scores)}"
    return f"trial {trial.number} of {total} {trial.status}: {result} ({settings})"
