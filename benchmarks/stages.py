"""Reproduces the fuzzy-severity paper: labels maize leaves by its rules, and trains its VGG-16."""

import sys
from dataclasses import replace
from pathlib import Path

from leafscope.client import Client
from leafscope.execution.parallel import in_parallel
from leafscope_training.dataset.manifest import read_manifest
from leafscope_training.dataset.scanning import scan
from leafscope_training.dataset.stages import StageLabeller
from leafscope_training.launch.run import train
from leafscope_training.recipes.recipe import Recipe

RECIPE = Path(__file__).parent.parent / "recipes" / "stages.yaml"
OUT = Path("runs") / "stages"


def main(data: Path) -> None:
    # The data's own val and test splits have too few maize leaves, so its training ones are split.
    maize = [
        replace(photo, split="")
        for photo in read_manifest(data)
        if photo.label in ("corn/common_rust", "corn/healthy")
        and (photo.setting, photo.split) == ("lab", "train")
    ]
    scan(maize, OUT / "manifest.csv", seed=0, relabel=StageLabeller("paper-threshold", None))
    bundle = train(Recipe.load(RECIPE), OUT, OUT)
    client = Client(classifier=bundle.folder)
    tests = [photo for photo in read_manifest(OUT) if photo.split == "test"]
    right = in_parallel(lambda p: client.classify(p.path).predictions[0].label == p.label, tests)
    print(f"val {bundle.manifest.figures['top1']:.1%}, test {sum(right) / len(tests):.1%}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
