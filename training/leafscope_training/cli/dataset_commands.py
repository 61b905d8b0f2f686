"""The `dataset scan` and `dataset balance` commands. Each imports its libraries when it runs."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer, echo
from typer.core import TyperGroup

from leafscope.cli import options
from leafscope.config import extras
from leafscope.errors import SetupError
from leafscope_training.cli.options import DATA_HELP, RayAddress

_MOST_A_CLASS = 100_000


class _ScanByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        named = not args or args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if named else ["scan", *args])


app = Typer(
    cls=_ScanByDefault,
    help="Make a dataset of your photos, or balance one. `dataset SOURCE` is short for `scan`.",
    no_args_is_help=True,
)


@app.command()
def scan(
    source: Annotated[
        Path,
        Argument(exists=True, help="Folders of photos by class, or a table of path and label."),
    ],
    out: Annotated[
        Path | None,
        Option(help="The manifest to write; by default manifest.csv in SOURCE's folder."),
    ] = None,
    crop: Annotated[str, Option(help="The crop, for class names that do not say it.")] = "",
    seed: Annotated[int, Option(min=0, help="Seed for the split.")] = 0,
    stages: Annotated[
        str,
        Option(
            metavar="METHOD",
            help="Label each diseased photo by its stage under this `severity` method.",
        ),
    ] = "",
    rules: options.RuleFile = None,
    force: Annotated[
        bool, Option("--force", help="Replace a manifest. Its photos keep their splits.")
    ] = False,
) -> None:
    """Check your labelled photos, and write a manifest with train, val and test splits."""
    extras.require_extra("train")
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


@app.command()
def balance(
    data: Annotated[Path, Argument(exists=True, envvar="LEAFSCOPE_DATA", help=DATA_HELP)],
    per_class: Annotated[
        int, Option(min=1, max=_MOST_A_CLASS, help="Fill each training class to this many photos.")
    ],
    out: Annotated[
        Path, Option(file_okay=False, help="Folder for the new manifest and photos.")
    ] = Path("balanced"),
    mix: Annotated[
        str, Option(help="`paper`, or methods with weights, such as basic=3,dcgan=1.")
    ] = "paper",
    seed: Annotated[int, Option(min=0, help="The same seed gives the same dataset.")] = 0,
    size: options.Size = 0,
    steps: options.Steps = 0,
    server: options.Server = None,
    generator: options.Generator = None,
    style_network: options.StyleNetwork = "vgg16",
    ray_address: RayAddress = None,
) -> None:
    """Fill the smaller training classes with synthetic photos. Run it again to resume."""
    extras.require_extra("train")
    from leafscope.augmentation import limits
    from leafscope_training.balancing.mix import mix_named

    limits.check("basic", count=1, seed=seed, steps=steps, size=size)
    weights = mix_named(mix)
    from leafscope_training.balancing.balance import balance
    from leafscope_training.balancing.workers import AugmentSettings

    how = AugmentSettings(server, generator and generator.absolute(), style_network, size, steps)
    say = partial(echo, err=True)
    left_out = balance(
        data, out, per_class, weights, how, seed=seed, ray_address=ray_address, say=say
    )
    echo(f"balanced dataset in {out}; train on it with --data {out}")
    raise Exit(1 if left_out else 0)
