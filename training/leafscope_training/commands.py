"""The `leafscope` commands for training. Each imports what it works with only when it runs."""

import json
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, echo

from leafscope.cli import options
from leafscope.errors import SetupError

_Bundle = Annotated[
    Path, Argument(help="A bundle's folder, or `classifier` or `segmenter` for a shipped one.")
]
_DATA_HELP = "A dataset manifest, or the folder that holds it."


def dataset(
    source: Annotated[
        Path, Argument(exists=True, help="Folders of photos by class, or a CSV of path and label.")
    ],
    out: Annotated[
        Path | None,
        Option(help="The manifest to write; by default manifest.csv in SOURCE's folder."),
    ] = None,
    crop: Annotated[str, Option(help="The crop, for class names that do not say it.")] = "",
    seed: Annotated[int, Option(min=0, help="Seed for the split.")] = 0,
    stages: Annotated[
        Literal["paper-threshold", "otsu", "network"] | None,
        Option(help="Label each diseased photo by its stage, as this method measures it."),
    ] = None,
    rules: options.RuleFile = None,
    force: Annotated[bool, Option("--force", help="Replace an existing manifest.")] = False,
) -> None:
    """Check your labelled photos, and write a manifest with train, val and test splits."""
    _need_train_extra()
    from leafscope_training.dataset.discovery import discover
    from leafscope_training.dataset.scanning import scan
    from leafscope_training.dataset.stages import StageLabeller

    out = out or (source if source.is_dir() else source.parent)
    manifest = out if out.suffix.lower() == ".csv" else out / "manifest.csv"
    if manifest.resolve() == source.resolve():
        raise SetupError(f"{manifest} is the source; choose another --out")
    if manifest.exists() and not force:
        raise SetupError(f"{manifest} exists; choose another --out, or replace it with --force")
    relabel = StageLabeller(stages, rules) if stages else None
    raise Exit(1 if scan(discover(source, crop), manifest, seed, relabel) else 0)


def train(
    recipe: Annotated[Path, Argument(exists=True, dir_okay=False, help="A recipe file.")],
    data: Annotated[Path, Option(exists=True, envvar="LEAFSCOPE_DATA", help=_DATA_HELP)],
    out: Annotated[
        Path | None, Option(file_okay=False, help="Folder for the run; by default runs/NAME.")
    ] = None,
    epochs: Annotated[int | None, Option(min=1, help="Replaces the recipe's epochs.")] = None,
) -> None:
    """Train a model from a recipe into a bundle. Run it again to resume."""
    _need_train_extra()
    from leafscope_training.recipe import Recipe

    loaded = Recipe.load(recipe)
    if epochs:
        passes = [each.model_copy(update={"epochs": epochs}) for each in loaded.passes]
        loaded = loaded.model_copy(update={"passes": passes})
    from leafscope_training import run

    bundle = run.train(loaded, data, out or Path("runs") / loaded.name)
    echo(f"on the validation split: {json.dumps(bundle.manifest.figures)}")
    if weak := [each.label for each in bundle.manifest.labels if not each.answerable]:
        echo(
            f"not proved on validation photos, so only ever offered as uncertain: {', '.join(weak)}"
        )
    echo(f"bundle in {bundle.folder}")


def evaluate(
    bundle: _Bundle,
    data: Annotated[Path, Argument(exists=True, help=_DATA_HELP)],
    split: Annotated[Literal["train", "val", "test"], Option(help="The photos to use.")] = "test",
    out: Annotated[Path, Option(file_okay=False, help="Folder to write to.")] = Path("report"),
) -> None:
    """Score a bundle as it is served, and write report.html and report.json."""
    _need_train_extra()
    from leafscope.models.bundle import Bundle
    from leafscope_training.evaluation import report

    report.evaluate(Bundle.open(bundle), data, split, out)
    echo(f"wrote report.html and report.json in {out}")


def export(
    bundle: _Bundle,
    out: Annotated[Path, Option(file_okay=False, help="Folder for the full bundle.")],
) -> None:
    """Copy a bundle, adding SavedModel, Keras and H5 files to its TFLite ones."""
    _need_train_extra()
    from leafscope.models.bundle import Bundle
    from leafscope_training import export

    export.export(Bundle.open(bundle), out)
    echo(f"bundle in {out}")


def _need_train_extra() -> None:
    if not all(map(find_spec, ("tensorflow", "keras_hub", "sklearn"))):
        raise SetupError('this command needs the train extra: pip install ".[train]" in a clone')
