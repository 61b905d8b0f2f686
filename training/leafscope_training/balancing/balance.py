"""From a dataset to a balanced one: plan, make what is missing, and only then list it."""

import hashlib
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import ray
from ray.util import ActorPool

from leafscope.cli.display import print_rows
from leafscope.client import Client
from leafscope.errors import InvalidInputError, LeafscopeError, SetupError
from leafscope.imaging import read
from leafscope.outputs import DRAFT_PREFIX
from leafscope.parallel import in_parallel
from leafscope_training import ray_cluster
from leafscope_training.balancing.maker import Augmentation, Maker
from leafscope_training.balancing.mix import divide
from leafscope_training.balancing.plan import Order, orders
from leafscope_training.dataset.manifest import (
    Photo,
    commonest_settings,
    manifest_in,
    read_manifest,
    write_manifest,
)
from leafscope_training.progress import progress_bars

_Say = Callable[[str], None]


def balance(
    data: Path,
    out: Path,
    per_class: int,
    mix: dict[str, float],
    how: Augmentation,
    *,
    seed: int,
    ray_address: str | None,
    say: _Say,
) -> int:
    """Write `out/manifest.csv`, and return how many unreadable photos were left out of it."""
    manifest, folder = out / "manifest.csv", out.absolute() / "synthetic"
    if manifest.resolve() == manifest_in(data).resolve() or (
        manifest.exists() and not folder.exists()
    ):
        raise SetupError(f"{manifest} is another dataset's; choose another --out")
    listed = read_manifest(data.absolute())
    photos = _readable(listed, say)
    with how.client() as client:
        planned = plan(photos, per_class, mix, seed, client, say)
    folder.mkdir(parents=True, exist_ok=True)
    for draft in list(out.rglob(f"{DRAFT_PREFIX}*")):  # What a killed run was writing.
        shutil.rmtree(draft)

    made = {
        order: order.photos(folder, f"{how.size} {how.steps} {maker}") for order, maker in planned
    }
    missing = {o: [p.path for p in own] for o, own in made.items() if not own[-1].path.exists()}
    if missing:
        _make(missing, how, ray_address)
    settings = commonest_settings(photos)
    synthetic = [
        replace(p, setting=p.setting or settings[p.label]) for own in made.values() for p in own
    ]
    write_manifest([*photos, *synthetic], manifest)
    _print_counts([photo for photo in (*photos, *synthetic) if photo.split == "train"])
    return len(listed) - len(photos)


def _readable(photos: list[Photo], say: _Say) -> list[Photo]:
    def fault(photo: Photo) -> str:
        try:
            if photo.is_source:
                read(photo.path)
        except InvalidInputError as error:
            say(f"left out: {error}")
            return str(error)
        return ""

    return [photo for photo, bad in zip(photos, in_parallel(fault, photos), strict=True) if not bad]


def plan(
    photos: list[Photo], per_class: int, mix: dict[str, float], seed: int, client: Client, say: _Say
) -> list[tuple[Order, str]]:
    """Each order, with a fingerprint of the generator where one makes it."""
    present, sources = Counter(p.label for p in photos if p.split == "train"), defaultdict(list)
    for photo in photos:
        if photo.is_source and present[photo.label] < per_class:
            sources[photo.label].append(photo)

    @cache
    def style_fault() -> str:
        try:
            next(client.augment(next(iter(sources.values()))[0].path, method="style", steps=1))
        except SetupError as error:
            return str(error)
        return ""

    planned, passed_on = [], defaultdict(list)
    for label, own in sorted(sources.items()):
        counts = Counter(divide(per_class - present[label], mix))
        generator = _generator_for(label, client) if counts["dcgan"] else ""
        faults = {
            "dcgan": not generator and "the generator does not draw them",
            "style": counts["style"]
            and ("one photo has no classmate" if len(own) < 2 else style_fault()),
        }
        for method, fault in faults.items():
            if fault and counts[method]:
                passed_on[method, fault].append(label)
                counts["basic"] += counts.pop(method)
        for method, count in sorted(counts.items()):
            planned += [
                (o, generator * (method == "dcgan")) for o in orders(method, count, own, seed)
            ]
    for (method, fault), labels in passed_on.items():
        say(
            f"basic takes {method}'s share of {len(labels)} labels, as {fault}: {', '.join(labels)}"
        )
    return planned


def _generator_for(label: str, client: Client) -> str:
    try:
        return hashlib.sha256(next(client.augment(method="dcgan", label=label)).jpeg).hexdigest()
    except InvalidInputError:
        return ""


def _make(missing: dict[Order, list[Path]], how: Augmentation, address: str | None) -> None:
    with ray_cluster.connected(address), progress_bars() as progress:
        actor = ray.remote(num_cpus=1, max_restarts=3, max_task_retries=3)(Maker)
        count = min(max(int(ray.cluster_resources().get("CPU", 0)), 1), len(missing))
        pool = ActorPool([actor.remote(how) for _ in range(count)])
        bar = progress.add_task("making photos", total=sum(map(len, missing.values())))
        try:
            for done in pool.map_unordered(
                lambda maker, job: maker.fill.remote(*job), list(missing.items())
            ):
                progress.advance(bar, done)
        except ray.exceptions.RayTaskError as error:
            raise (error.cause if isinstance(error.cause, LeafscopeError) else error) from None


def _print_counts(photos: list[Photo]) -> None:
    counts = Counter((photo.label, photo.synthetic or "real") for photo in photos)
    kinds = ["real", *sorted({kind for _, kind in counts} - {"real"})]
    labels = sorted({label for label, _ in counts})
    print_rows([{"label": name} | {kind: counts[name, kind] for kind in kinds} for name in labels])
