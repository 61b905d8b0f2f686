"""The `train`, `evaluate` and `export` commands. Each imports its libraries only when it runs."""

import json
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, echo

from leafscope.config import extras
from leafscope.errors import SetupError
from leafscope_training.cli import options

_Bundle = Annotated[
    str,
    Argument(help="A bundle's folder, or the shipped finder, classifier, segmenter or generator."),
]
_HEADLINES = (
    *("photos", "views", "top1", "answered", "right_when_answered", "called_healthy"),
    *("measured", "ccc", "mean_iou", "outlined"),
)
_ALSO_PRINTED = ("abstention", "left out in training", "left out of the last layer")
_CHECKS = {
    False: (
        "the validation split",
        "not proved on validation photos, so only ever offered as uncertain",
    ),
    True: ("its samples", "not drawn well enough, so not offered; more epochs may help"),
}


def train(
    recipe: Annotated[Path, Argument(exists=True, dir_okay=False, help="A recipe file.")],
    data: options.Data,
    out: Annotated[
        Path | None, Option(file_okay=False, help="Folder for the run; by default runs/NAME.")
    ] = None,
    epochs: Annotated[
        int | None, Option(min=1, help="Replaces the recipe's epochs, and drops its polish.")
    ] = None,
    workers: Annotated[
        int | None,
        Option(min=1, max=1024, help="Train on this many Ray workers, not in this process."),
    ] = None,
    gpus_per_worker: options.GpusPerWorker = 0,
    storage: Annotated[
        str | None,
        Option(help="For workers' checkpoints: a shared folder, s3:// or gs://. By default OUT."),
    ] = None,
    ray_address: options.RayAddress = None,
) -> None:
    """Train a new model from a recipe, with only the labels in DATA. Run it again to resume.

    To add a crop or a disease to the shipped model and keep its labels, use `leafscope teach`.
    """
    extras.require_extra("train")
    from leafscope_training.recipes.recipe import Recipe

    loaded = Recipe.load(recipe)
    if epochs:
        passes = [each.lasting(epochs) for each in loaded.passes]
        loaded = loaded.model_copy(update={"passes": passes})
    if loaded.task == "classification":
        echo(
            "this makes a new classifier that knows only the labels in your data; to add labels "
            "to the shipped one, use `leafscope teach labels`"
        )
    from leafscope_training.launch import run

    delegate = None
    if workers or gpus_per_worker or storage or ray_address:
        from leafscope_training.launch.distributed import train_on_ray

        delegate = partial(
            train_on_ray,
            address=ray_address,
            workers=workers or 1,
            gpus=gpus_per_worker,
            storage=storage,
        )
    out = out or Path("runs") / loaded.name
    replaces = (out / "bundle").exists()
    bundle = run.train(loaded, data, out, delegate)
    checked_on, weakness = _CHECKS[loaded.task == "generation"]
    echo(f"on {checked_on}: {json.dumps(bundle.manifest.figures)}")
    if weak := [each.label for each in bundle.manifest.labels if not each.answerable]:
        echo(f"{weakness}: {', '.join(weak)}")
    if bundle.manifest.figures.get("answered") == 0:
        echo(
            "this model will answer nothing: validation did not prove that "
            f"{loaded.abstention.precision:.0%} of its answers would be right. Add photos or "
            "epochs; or accept a lower `abstention: {precision: ...}` in the recipe and run this "
            "again, which needs no retraining"
        )
    echo(f"bundle in {bundle.folder}" + ", in place of the earlier one" * replaces)


def evaluate(
    bundle: _Bundle,
    data: Annotated[Path, Argument(exists=True, help=options.DATA_HELP)],
    split: Annotated[Literal["train", "val", "test"], Option(help="The photos to use.")] = "test",
    out: Annotated[Path, Option(file_okay=False, help="Folder to write to.")] = Path("report"),
) -> None:
    """Score a bundle as it is served, and write report.html and report.json."""
    extras.require_extra("train")
    from leafscope.cli.terminal import print_rows
    from leafscope.models.bundle import Bundle
    from leafscope_training.evaluation import report

    if (opened := Bundle.named(bundle)).manifest.task == "generation":
        raise SetupError(
            "a generator is scored as it is trained; see `figures` in its manifest.json"
        )
    tables = report.evaluate(opened, data, split, out)
    for title in (next(iter(tables)), *_ALSO_PRINTED):
        if rows := tables.get(title):
            shown = [key for key in _HEADLINES if any(key in row for row in rows.values())]
            print_rows(
                [{title: name} | {k: x.get(k) for k in shown} for name, x in rows.items()], 3
            )
    echo(f"wrote report.html and report.json in {out}")


def export(
    bundle: _Bundle,
    out: Annotated[Path | None, Option(file_okay=False, help="Folder for the full bundle.")] = None,
    repository: Annotated[
        Path | None,
        Option(file_okay=False, help="Publish a new version in this TF Serving base path."),
    ] = None,
) -> None:
    """Copy a bundle with SavedModel, Keras and H5 files added, or publish it for TF Serving."""
    if not (out or repository):
        raise SetupError("give --out for a full bundle, --repository for TF Serving, or both")
    if repository:
        extras.require_extra("tfserving", "--repository")
    extras.require_extra("train")
    from leafscope.models.bundle import Bundle
    from leafscope_training.bundling import export

    if out:
        export.export(Bundle.named(bundle), out)
        echo(f"bundle in {out}")
    if repository:
        from leafscope_training.bundling.publishing import publish

        source = Bundle.open(out) if out else Bundle.named(bundle)
        echo(f"published as {publish(source, repository)}")
