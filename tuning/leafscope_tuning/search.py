"""Starts or resumes a hyperparameter search for one recipe."""

import shutil
from collections.abc import Callable
from pathlib import Path

from leafscope.errors import SetupError
from leafscope_training.engine.passes import PassJob
from leafscope_training.launch import ray_cluster
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.experiment import TrialResources, run_experiment, work_folder
from leafscope_tuning.space import Space
from leafscope_tuning.state import STATE, Search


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
    """Run the search in `out` to its end, and return it. Test photos are never opened.

    `workers` trials run at once with `gpus` each, on the Ray cluster at `address` or a local one.
    `say` is given a line about each trial as it ends.
    """
    job = PassJob(space.pass_in(recipe), task_for(recipe, data), recipe.seed, out.absolute())
    asked = Search(
        format_version=1, recipe=recipe, space=space, seed=seed, data_digest=job.task.data_digest
    )
    path = out / STATE
    if (state := _resumed(asked, path)).is_finished:
        return state
    if not path.exists():
        shutil.rmtree(work_folder(out), ignore_errors=True)  # It may be another search's.
    with ray_cluster.connected(address, workers, gpus) as resources:
        state.save(path)
        threads = 0 if gpus else int(resources["CPU"])
        run_experiment(state, job, TrialResources(workers, resources, threads), say)
    state = Search.load(path)
    if state.ended == space.trials and not state.ranked():
        path.unlink()  # Nothing was found, so a new try starts afresh.
        raise SetupError(f"no trial of the first round worked: {state.trials[0].error}")
    if not state.is_finished:
        raise KeyboardInterrupt  # Tune catches Ctrl-C, takes a snapshot and returns.
    shutil.rmtree(work_folder(out))
    return state


def _resumed(asked: Search, path: Path) -> Search:
    """The stored search if there is one, which must be the same as the one that is asked for."""
    if not path.exists():
        return asked
    stored = Search.load(path)
    space = "space, --trials or --epochs"
    names = {"recipe": "recipe", "space": space, "seed": "seed", "data_digest": "dataset"}
    for field, name in names.items():
        if getattr(stored, field) != getattr(asked, field):
            raise SetupError(f"{path} is a search with another {name}; choose another --out")
    return stored
