"""Small datasets cut from the public photos, and a quick way to train and score on them."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from rich.progress import Progress

from leafscope.imaging import read, resize
from leafscope_training.dataset.manifest import read_manifest, write_manifest
from leafscope_training.engine.passes import PassJob
from leafscope_training.launch.registry import task_for
from leafscope_training.recipes.recipe import Recipe


def subset(data: Path, counts: Mapping[str, int], out: Path) -> Path:
    """So many lab training photos of each label, with all of its lab val and test photos."""
    lab = [p for p in read_manifest(data) if p.setting == "lab" and p.label in counts]
    chosen = [photo for photo in lab if photo.split != "train"]
    for label, count in counts.items():
        own = [photo for photo in lab if (photo.label, photo.split) == (label, "train")]
        chosen += [own[index] for index in np.random.default_rng(0).permutation(len(own))[:count]]
    write_manifest(chosen, out / "manifest.csv")
    return out


def accuracies(recipe: Recipe, data: Path, out: Path) -> tuple[float, float]:
    """Train, and give top-1 in percent on the val and the test photos."""
    job, quiet = (
        PassJob(recipe.passes[0], task_for(recipe, data), recipe.seed, out),
        Progress(disable=True),
    )
    trained, trainer = job.start(quiet)
    list(trainer.epochs(quiet))
    tests, size = [p for p in read_manifest(data) if p.split == "test"], job.recipe.size
    logits = trained.network.full_model()(
        np.stack([resize(read(p.path), size, size) for p in tests])
    )
    right = np.argmax(logits, 1) == [job.task.labels.index(photo.label) for photo in tests]
    return 100 * trainer.history[-1].val_score, 100 * float(right.mean())
