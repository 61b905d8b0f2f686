"""Trains the 14-DCNN on a small, imbalanced subset, with no augmentation, each one, and all."""

import subprocess
import sys
from itertools import cycle
from pathlib import Path

import numpy as np

from benchmarks.servers import COMMAND
from benchmarks.subsets import accuracies, subset
from leafscope.augmentation.dcgan import Generator
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.recipes.recipe import PassRecipe, Recipe

WORK = Path("runs/ablation")
FULL, STEPS, BATCH = 20, 160, 16


def main(data: Path) -> None:
    counts = dict(zip(Generator.load().labels, cycle((FULL, 3, 3, 8))))
    plain = subset(data, counts, WORK / "none")
    print(counts, "\n| Filled with | Val, % | Test, % |\n| --- | ---: | ---: |")
    for mix in ("none", "basic", "dcgan", "style", "paper"):
        if mix != "none":
            options = ["--per-class", str(FULL), "--mix", mix, "--out", WORK / mix]
            subprocess.run(
                [COMMAND, "dataset", "balance", plain, *options], check=True, stdout=sys.stderr
            )
        photos = sum(photo.split == "train" for photo in read_manifest(WORK / mix))
        # The same steps for all, so that more photos do not also mean more training.
        epochs = round(STEPS / (photos // BATCH))
        network = PassRecipe(network="dcnn", size=128, epochs=epochs, batch_size=BATCH, dropout=0.2)
        recipes = [Recipe(format_version=1, name=mix, seed=s, passes=[network]) for s in range(3)]
        found = np.array([accuracies(recipe, WORK / mix, WORK) for recipe in recipes])
        cells = [f"{each.mean():.1f} ± {each.std(ddof=1):.1f}" for each in found.T]
        print(f"| {mix} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
