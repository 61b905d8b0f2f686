"""Small datasets cut from the public photos, and a quick way to train and score on them."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from leafscope.imaging import read, resize
from leafscope_training.dataset.manifest import read_manifest, write_manifest
from leafscope_training.engine.passes import PassJob
from leafscope_training.engine.progress import progress_bars
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe


def subset(data: Path, counts: Mapping[str, int], out: Path) -> Path:
    """Write a manifest of lab photos: each label's `counts` for training, and all the held-out."""
    lab = [p for p in read_manifest(data) if p.setting == "lab" and p.label in counts]
    chosen = [photo for photo in lab if photo.split != "train"]
    for label, count in counts.items():
        own = [photo for photo in lab if (photo.label, photo.split) == (label, "train")]
        chosen += [own[index] for index in np.random.default_rng(0).permutation(len(own))[:count]]
    write_manifest(chosen, out / "manifest.csv")
    return out


def accuracies(
    recipe: Recipe, data: Path, out: Path, settings: Sequence[str] = ("lab",)
) -> list[float]:
    """Train the recipe's first pass in `out`, resuming if it can, and score it.

    Returns top-1 in percent on the validation photos, and then on each setting's test photos.
    """
    job = PassJob(recipe.passes[0], task_for(recipe, data), recipe.seed, out)
    with progress_bars() as progress:
        trained, trainer = job.start(progress)
        list(trainer.epochs(progress))
    model, labels, size = trained.network.full_model(), job.task.labels, job.recipe.size
    tests = [p for p in read_manifest(data) if p.split == "test" and p.label in labels]
    found = [100 * trainer.history[-1].val_score]
    for setting in settings:
        photos = [photo for photo in tests if photo.setting == setting]
        pixels = np.stack([resize(read(photo.path), size, size) for photo in photos])
        named = np.argmax(model.predict(pixels, verbose=0), axis=1)
        found.append(100 * float(np.mean(named == [labels.index(p.label) for p in photos])))
    return found
