"""Runs `leafscope augment` over many photos or labels, and saves the new photos.

A photo that cannot be read is reported, and the rest go on.
"""

import json
import os
import threading
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import typer
from rich.console import Console
from rich.progress import track

from leafscope.augmentation.limits import MOST_STYLES
from leafscope.augmentation.provenance import provenance_of
from leafscope.cli.outages import OUTAGES, retry_policy
from leafscope.cli.pictures import relative_names, save_new
from leafscope.cli.stopping import stopping_cleanly
from leafscope.cli.terminal import print_note
from leafscope.client import Client
from leafscope.errors import InvalidInputError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging.files import PhotoFinder
from leafscope.messages.refusals import refusal
from leafscope.messages.results import as_json as json_of
from leafscope.photo_files import printable
from leafscope.storage.tables import table_writer
from leafscope.v1.augmentation_pb2 import AugmentResponse, Provenance
from leafscope.v1.gateway_pb2 import Refusal

_TABLE = "augmented.csv"
_COLUMNS = ("path", "method", "source", "style", "label", "seed", "index", "parameters")


@dataclass(frozen=True)
class AugmentJob:
    """One source photo, or one label for the generator, to make new photos from.

    The names of the new files start with `name`.
    """

    name: Path
    photo: str | None = None
    label: str = ""
    styles: list[str] = field(default_factory=list)


def for_labels(names: list[str], client: Client) -> list[AugmentJob]:
    """Make a job for each label that the generator is to draw.

    One sample of each is drawn first, so that an unknown label fails before any file is written.
    """
    labels = [next(client.augment(method="dcgan", label=name)).provenance.label for name in names]
    return [AugmentJob(Path(*label.split("/")[-2:], "sample"), label=label) for label in labels]


def for_photos(
    paths: list[str], out: Path, classifier: Client | None, seed: int
) -> list[AugmentJob]:
    """Make a job for each photo under `paths`.

    For style transfer, give a `classifier`: each photo then takes its styles from photos of its own
    class.
    """
    finder, inside = PhotoFinder(), out.resolve()
    photos = [photo for path in paths for photo in finder.find(path)]
    photos = [
        photo
        for photo in photos  # What an earlier run left in `out` is no source.
        if not (Path(photo).resolve().is_relative_to(inside) and provenance_of(Path(photo)))
    ]
    if not photos:
        raise InvalidInputError(f"no photos found; skipped {finder.skipped} other files")
    styles = _style_photos(photos, classifier, seed) if classifier else {}
    names = relative_names(photos)
    return [AugmentJob(names[photo], photo, styles=styles.get(photo, [])) for photo in photos]


def _style_photos(photos: list[str], client: Client, seed: int) -> dict[str, list[str]]:
    """Choose each photo's styles among those that share both its folder and its likeliest label."""

    def class_of(photo: str) -> object:
        try:
            return Path(photo).parent, client.classify(photo).predictions[0].label
        except InvalidInputError:
            return photo

    classes, rng = defaultdict(list), np.random.default_rng(seed)
    for photo, key in zip(photos, in_parallel(class_of, photos), strict=True):
        classes[key].append(photo)
    return {
        photo: [
            own[i]
            for i in rng.choice(len(own), min(len(own), MOST_STYLES), False)
            if own[i] != photo
        ]
        for own in classes.values()
        for photo in own
    }


@stopping_cleanly()
def run(
    jobs: list[AugmentJob],
    make: Callable[..., Iterator[AugmentResponse]],
    out: Path,
    *,
    as_json: bool,
    one_at_a_time: bool,
) -> None:
    """Run the jobs, save their photos in `out`, and exit: with 1 if any photo was refused."""
    interrupted, saved_any = threading.Event(), threading.Event()
    retries = retry_policy(len(jobs))

    def fill(job: AugmentJob) -> list[tuple[Path, Provenance]]:
        saved = []
        for each in make(job.photo, label=job.label, styles=job.styles):
            if interrupted.is_set():
                break
            saved.append((_save(out / job.name, each), each.provenance))
            saved_any.set()
        return saved

    def attempt(job: AugmentJob) -> list[tuple[Path, Provenance]] | Refusal:
        # A retry makes the same photos again, and `save_new` keeps one file for each.
        try:
            return retries.run(partial(fill, job))
        except (InvalidInputError, *OUTAGES) as error:
            return refusal(printable(job.photo or job.label), error)

    made = refused = 0
    results = map(attempt, jobs) if one_at_a_time else in_parallel(attempt, jobs)
    console = Console(stderr=True)
    try:
        for result in track(
            results, "", len(jobs), console=console, transient=True, disable=as_json
        ):
            if isinstance(result, Refusal):
                refused += 1
                if as_json:
                    typer.echo(json_of(result))
                else:
                    print_note(result.error.message)
                continue
            made += len(result)
            for path, provenance in result if as_json else ():
                typer.echo(json.dumps({"path": printable(path), **json.loads(json_of(provenance))}))
    finally:
        interrupted.set()
        retries.cancel()
        if saved_any.is_set():
            _write_table(out)
    notes = f"made {made} in {out}" + f"; {refused} refused" * bool(refused)
    typer.echo(notes + f"; table in {out / _TABLE}" * bool(made), err=True)
    raise typer.Exit(1 if refused else 0)


def _save(stem: Path, made: AugmentResponse) -> Path:
    how = made.provenance
    return save_new(Path(f"{stem}.{how.method}-{how.seed}-{how.index}"), ".jpg", made.jpeg)


def _write_table(out: Path) -> None:
    """Write the table of all the synthetic photos in `out`, those of earlier runs included."""
    with table_writer(out / _TABLE, _COLUMNS) as write_row:
        for path in PhotoFinder().find(str(out)):
            if provenance := provenance_of(Path(path)):
                cells = json.loads(json_of(provenance, sort_keys=True))
                name = printable(os.path.relpath(path, out))
                write_row(cells | {"path": name, "parameters": json.dumps(cells["parameters"])})
