"""The options of `leafscope augment`, which makes synthetic training photos."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from leafscope.cli import options


def augment(
    out: Annotated[Path, Option(file_okay=False, help="Folder for the new photos.")],
    paths: Annotated[
        list[str] | None,
        Argument(metavar="PATH...", help="Photos, or folders to search. dcgan takes none."),
    ] = None,
    method: Annotated[
        Literal["basic", "dcgan", "style"], Option(case_sensitive=False, help="How to make them.")
    ] = "basic",
    count: Annotated[
        int, Option(help="New photos for each source: up to 1000, or 100 with style.")
    ] = 1,
    seed: Annotated[int, Option(help="The same seed gives the same photos.")] = 0,
    label: Annotated[
        list[str] | None, Option(help="What dcgan draws, as crop/condition. It may be repeated.")
    ] = None,
    size: options.Size = 0,
    steps: options.Steps = 0,
    as_json: options.Json = False,
    server: options.Server = None,
    generator: options.Generator = None,
    style_network: options.StyleNetwork = "vgg16",
) -> None:
    """Make new training photos, each marked with how it was made."""
    from leafscope.augmentation import limits
    from leafscope.errors import InvalidInputError

    limits.check(method, count=count, seed=seed, steps=steps, size=size)
    if (bool(label), bool(paths)) != (method == "dcgan", method != "dcgan"):
        raise InvalidInputError("dcgan takes --label and no PATH; the others, PATH and no --label")

    from functools import partial

    from leafscope.cli import augment_batch
    from leafscope.client import Client

    with Client(
        server, timeout=limits.SLOWEST_SECONDS, generator=generator, style_network=style_network
    ) as client:
        make = partial(
            client.augment, method=method, count=count, seed=seed, size=size, steps=steps
        )
        if label:
            jobs = augment_batch.for_labels(label, client)
        else:
            jobs = augment_batch.for_photos(
                paths or [], out, client if method == "style" else None, seed
            )
        augment_batch.run(jobs, make, out, as_json=as_json, one_at_a_time=method == "style")
