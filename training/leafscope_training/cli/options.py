"""Options that several training and tuning commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

DATA_HELP = "A dataset manifest, or the folder that holds it."
Data = Annotated[Path, Option(exists=True, envvar="LEAFSCOPE_DATA", help=DATA_HELP)]
RayAddress = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        envvar=["LEAFSCOPE_RAY_ADDRESS", "RAY_ADDRESS"],
        help="A Ray cluster's head. With none, a local Ray is started on loopback.",
    ),
]
GpusPerWorker = Annotated[int, Option(min=0, max=64, help="GPUs that each worker mirrors.")]
