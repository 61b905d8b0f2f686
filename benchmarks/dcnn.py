"""Trains the 14-DCNN on all the photos, with and without its paper's three augmentations.

Run it again to resume: the synthetic photos, decoded photos and checkpoints stay in `runs/`.
"""

import subprocess
import sys
from pathlib import Path

from benchmarks.comparison import RECIPES
from benchmarks.servers import COMMAND
from benchmarks.subsets import accuracies
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.recipes.recipe import Recipe

WORK = Path("runs/dcnn-all-photos")
# The paper's mix has 20% style transfer, which at seconds a photo would outlast the training.
BALANCE = ("--per-class", "300", "--mix", "basic=62.5,dcgan=37,style=0.5")


def training_photos(data: Path) -> int:
    return sum(p.split == "train" and not p.is_other_crop for p in read_manifest(data))


def main(data: Path, epochs: int = 6) -> None:
    """Train on the real photos for `epochs`, and on the augmented set for about as many steps."""
    balanced = WORK / "balanced"
    if not (balanced / "manifest.csv").exists():
        command = [COMMAND, "dataset", "balance", data, *BALANCE, "--out", balanced]
        subprocess.run(command, check=True, stdout=sys.stderr)
    recipe = Recipe.load(RECIPES / "dcnn-5.yaml")
    print("| Augmentation | Training photos | Epochs | Validation, % | Lab, % | Field, % |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, photos in (("None", data), ("All three", balanced)):
        count = training_photos(photos)
        own_epochs = max(round(epochs * training_photos(data) / count), 1)
        network = recipe.passes[0].model_copy(update={"per_class": None, "epochs": own_epochs})
        on_all = recipe.model_copy(update={"passes": [network]})
        cells = [f"{each:.1f}" for each in accuracies(on_all, photos, WORK, ("lab", "field"))]
        print(f"| {name} | {count:,} | {own_epochs} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
