"""Runs `dataset balance`: plans the synthetic photos, makes them, and writes a new manifest."""

import shutil
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from leafscope.cli.terminal import print_rows
from leafscope.errors import InvalidInputError, SetupError
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read
from leafscope.storage.outputs import DRAFT_PREFIX
from leafscope_training.balancing.plan import plan
from leafscope_training.balancing.workers import AugmentSettings, make_all
from leafscope_training.dataset.manifest import (
    LabelledPhoto,
    commonest_settings,
    manifest_in,
    read_manifest,
    write_manifest,
)

_Say = Callable[[str], None]


def balance(
    data: Path,
    out: Path,
    per_class: int,
    mix: dict[str, float],
    how: AugmentSettings,
    *,
    seed: int,
    ray_address: str | None,
    say: _Say,
) -> int:
    """Fill each training class to `per_class` photos, and write `out/manifest.csv`.

    Photos from an earlier run are reused. Returns how many unreadable photos were left out.
    """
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
    for draft in list(folder.rglob(f"{DRAFT_PREFIX}*")):  # What a killed run was writing.
        shutil.rmtree(draft)

    made = {
        order: order.photos(folder, f"{how.size} {how.steps} {maker}") for order, maker in planned
    }
    missing = {o: [p.path for p in own] for o, own in made.items() if not own[-1].path.exists()}
    if missing:
        make_all(missing, how, ray_address)
    settings = commonest_settings(photos)
    synthetic = [
        replace(p, setting=p.setting or settings[p.label]) for own in made.values() for p in own
    ]
    write_manifest([*photos, *synthetic], manifest)
    _print_counts([photo for photo in (*photos, *synthetic) if photo.split == "train"])
    return len(listed) - len(photos)


def _readable(photos: list[LabelledPhoto], say: _Say) -> list[LabelledPhoto]:
    def fault(photo: LabelledPhoto) -> str:
        try:
            if photo.is_source:
                read(photo.path)
        except InvalidInputError as error:
            say(f"left out: {error}")
            return str(error)
        return ""

    return [photo for photo, bad in zip(photos, in_parallel(fault, photos), strict=True) if not bad]


def _print_counts(photos: list[LabelledPhoto]) -> None:
    counts = Counter((photo.label, photo.synthetic or "real") for photo in photos)
    kinds = ["real", *sorted({kind for _, kind in counts} - {"real"})]
    labels = sorted({label for label, _ in counts})
    print_rows([{"label": name} | {kind: counts[name, kind] for kind in kinds} for name in labels])
