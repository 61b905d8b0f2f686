"""Writes a search's results: the best recipe, a table of trials, and a page with plots."""

from pathlib import Path

import jinja2
import numpy as np
import yaml
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from leafscope.storage.outputs import atomic_write
from leafscope.storage.tables import Cells, table_writer
from leafscope_training.evaluation.data_uris import embedded_figure
from leafscope_training.recipes.recipe import Recipe
from leafscope_tuning.space import with_settings
from leafscope_tuning.state import Search

_SHADE = {"color": "tab:green", "alpha": 0.18, "linewidth": 0}


def best_recipe(search: Search) -> Recipe:
    """Return the searched recipe with the best trial's settings and epochs."""
    best = with_settings(search.space.pass_in(search.recipe), search.ranked()[0].settings)
    passes = [best if each.name == best.name else each for each in search.recipe.passes]
    return search.recipe.model_copy(update={"passes": passes})


def write_report(search: Search, out: Path) -> None:
    """Write recipe.yaml, trials.csv and report.html."""
    recipe = yaml.safe_dump(best_recipe(search).model_dump(exclude_defaults=True), sort_keys=False)
    rows: list[Cells] = [
        {"trial": trial.number, "round": number, "status": trial.status}
        | {"epochs": len(trial.scores), "val_score": trial.scores[-1] if trial.scores else None}
        | {**trial.settings, "error": trial.error}
        for number, each in enumerate(search.rounds, start=1)
        for trial in each.trials
    ]
    with table_writer(out / "trials.csv", list(rows[0])) as write_row:
        for row in rows:
            write_row(row)
    figures = {f"How {name} narrowed": _narrowing(search, name) for name in search.space.dimensions}
    figures["Each trial's validation score"] = _curves(search)
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    page = environment.get_template("report.html").render(
        search=search,
        best=search.ranked()[0],
        recipe=recipe,
        rows=rows,
        plots={title: embedded_figure(figure) for title, figure in figures.items()},
    )
    for name, text in (("recipe.yaml", recipe), ("report.html", page)):
        with atomic_write(out / name) as draft:
            draft.write_text(text, encoding="utf-8")


def _narrowing(search: Search, name: str) -> Figure:
    figure, axes = _plot(name, "trial")
    whole_range = search.space.dimensions[name]
    height = whole_range.choices.index if whole_range.choices else float
    for each in search.rounds:
        span, dimension = (
            (each.trials[0].number - 0.5, each.trials[-1].number + 0.5),
            each.dimensions[name],
        )
        bands = [(height(c) - 0.3, height(c) + 0.3) for c in dimension.choices]
        for low, high in bands or [tuple(dimension.extremes)]:
            axes.fill_between(span, low, high, **_SHADE)  # type: ignore[arg-type]
    ranked = search.ranked()
    places = np.array([(trial.number, height(trial.settings[name])) for trial in ranked])
    sizes = [40 if trial.status == "finished" else 10 for trial in ranked]
    dots = axes.scatter(places[:, 0], places[:, 1], sizes, [trial.scores[-1] for trial in ranked])
    axes.scatter(places[0, 0], places[0, 1], 160, "none", edgecolors="red")
    for trial in search.trials:
        if trial.error:
            axes.scatter(trial.number, height(trial.settings[name]), 20, "grey", marker="x")
    if whole_range.choices:
        axes.set_yticks(range(len(whole_range.choices)), map(str, whole_range.choices))
    elif whole_range.log:
        axes.set_yscale("log")
    figure.colorbar(dots, label="validation score")
    return figure


def _curves(search: Search) -> Figure:
    figure, axes = _plot("validation score", "epoch")
    for index, each in enumerate(search.rounds):
        axes.plot([], color=f"C{index}", label=f"round {index + 1}")
        for trial in each.trials:
            axes.plot(
                range(1, len(trial.scores) + 1), trial.scores, f"C{index % 10}.-", linewidth=0.8
            )
    axes.legend(fontsize=8)
    return figure


def _plot(title: str, across: str) -> tuple[Figure, Axes]:
    figure = Figure((5.2, 3.4), dpi=110, layout="constrained")
    return figure, figure.add_subplot(title=title, xlabel=across)
