"""Times the 14-DCNN's training through the input pipeline, and on tensors already in memory."""

import itertools
import multiprocessing
import resource
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from leafscope_training.dataset.manifest import read_manifest, write_manifest

PHOTOS = 1280


def measure(data: Path, count: int, repeats: int) -> str:
    """Time epochs of `count` photos both ways, and format the table's row."""
    import numpy as np
    from rich.progress import Progress

    from leafscope_training.engine.passes import PassJob
    from leafscope_training.launch.registry import task_for
    from leafscope_tuning.space import paper_recipe

    photos, quiet = [p for p in read_manifest(data) if not p.is_other_crop], Progress(disable=True)
    train = [photo for photo in photos if photo.split == "train"]
    chosen = [train[index] for index in np.random.default_rng(0).permutation(len(train))[:count]]
    val = next(p for p in photos if p.split == "val" and p.label == chosen[0].label)
    with tempfile.TemporaryDirectory() as folder:
        write_manifest([*chosen, val], Path(folder, "manifest.csv"))
        recipe = paper_recipe()
        network = recipe.passes[0].model_copy(update={"epochs": repeats + 1})
        _, trainer = PassJob(network, task_for(recipe, Path(folder)), 0, Path(folder)).start(quiet)
        held = list(itertools.islice(trainer._batches(trainer._train, np.arange(count), 0), 8))
        epochs, piped, bare = trainer.epochs(quiet), [], []
        if count == PHOTOS:
            next(epochs)
        for _ in range(repeats):
            start = time.perf_counter()
            next(epochs)
            piped.append(count / (time.perf_counter() - start))
            start = time.perf_counter()
            for batch in itertools.islice(itertools.cycle(held), PHOTOS // network.batch_size):
                trainer._train_step(batch).numpy()
            bare.append(PHOTOS / (time.perf_counter() - start))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    share = 100 * median(piped) / median(bare)
    return f"| {count:,} | {median(piped):.0f} | {median(bare):.0f} | {share:.0f}% | {peak:.0f} |"


def main(data: Path) -> None:
    print("| Photos | A second, from files | From memory | Share | Peak memory, MB |")
    print("| ---: | ---: | ---: | ---: | ---: |")
    for count, repeats in ((PHOTOS, 5), (10 * PHOTOS, 1)):
        with multiprocessing.get_context("spawn").Pool(1) as fresh:
            print(fresh.apply(measure, (data, count, repeats)), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
