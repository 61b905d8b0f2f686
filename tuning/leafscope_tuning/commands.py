"""The `leafscope tune` command. Its heavy imports wait until it runs, so that help is instant."""

from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Option, echo

from leafscope.config import extras
from leafscope.errors import SetupError
from leafscope_training.cli import options


def tune(
    data: options.Data,
    out: Annotated[Path, Option(file_okay=False, help="Folder for the search and its results.")],
    recipe: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="What to train; by default the 14-DCNN."),
    ] = None,
    space: Annotated[
        Path | None,
        Option(exists=True, dir_okay=False, help="What to vary; by default as the paper."),
    ] = None,
    trials: Annotated[
        int | None, Option(min=1, max=1000, help="Replaces the space's trials in each round.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="Replaces the space's epochs.")] = None,
    seed: Annotated[int, Option(min=0, help="Seed for drawing the trials.")] = 0,
    workers: Annotated[
        int | None,
        Option(min=1, max=1024, help="Trials at once; by default one a core, or one with GPUs."),
    ] = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    ray_address: options.RayAddress = None,
) -> None:
    """Search coarse to fine for a recipe's best settings. Run it again to resume."""
    extras.require_extra("train")
    if (out / "recipe.yaml").exists() and not (out / "search.json").exists():
        raise SetupError(f"the result would replace {out / 'recipe.yaml'}; choose another --out")
    from leafscope.execution.parallel import usable_cores
    from leafscope_training.recipes.recipe import Recipe
    from leafscope_tuning.space import PAPER, Space, paper_recipe

    given = {name: value for name, value in (("trials", trials), ("epochs", epochs)) if value}
    searched = Space.load(space or PAPER).model_copy(update=given)
    base = Recipe.load(recipe) if recipe else paper_recipe()
    from leafscope_tuning.report import write_report
    from leafscope_tuning.search import search

    found = search(
        base,
        searched,
        data,
        out,
        seed=seed,
        address=ray_address,
        workers=workers or (1 if gpus_per_worker else min(usable_cores(), searched.trials)),
        gpus=gpus_per_worker,
        say=partial(echo, err=True),
    )
    write_report(found, out)
    best = found.ranked()[0]
    echo(f"best is trial {best.number}, with a validation score of {best.scores[-1]:.4f}")
    echo(f"wrote recipe.yaml, trials.csv and report.html in {out}")
