"""Trains the 14-DCNN paper's networks, and prints them in one table beside the shipped model."""

import sys
import time
from pathlib import Path
from statistics import fmean

from leafscope.classification.service import Classifier
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.labels import NO_LEAF
from leafscope.domain.leaves import Specimen
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import read
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope_training.classification.outlines import Outlines
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.launch.run import train
from leafscope_training.recipes.recipe import Recipe

RECIPES = Path(__file__).parent.parent / "recipes" / "comparison"


def row(name: str, bundle: Bundle, photos: list[LabelledPhoto], fast: bool = False) -> str:
    """Score and time one classifier, and format its row of the table.

    The time is one core's, from the decoded photo, with any leaf already found, to the answer.
    """
    classifier = Classifier.load(bundle.folder)
    cuts_leaves = any(each.views == "leaf" for each in bundle.manifest.passes)

    def trial(photo: LabelledPhoto) -> tuple[bool, float]:
        specimen = Outlines().specimen_of(photo) if cuts_leaves else Specimen(read(photo.path))
        start = time.thread_time()
        best = classifier.classify(specimen, ClassifyOptions(fast=fast)).predictions[0]
        return best.label == photo.label, time.thread_time() - start

    trials = dict(zip(photos, in_parallel(trial, photos), strict=True))
    settings = [[trials[p] for p in photos if p.setting == each] for each in ("lab", "field")]
    passes = bundle.manifest.passes[: 1 if fast else None]
    files = [name for each in passes for name in each.tflite_files]
    cells = [
        name,
        *(f"{100 * fmean(right for right, _ in each):.1f}" for each in settings),
        f"{sum(each.parameters for each in passes):,}",
        f"{sum(bundle.file(name).stat().st_size for name in files) / 1e6:.1f}",
        " / ".join(f"{1000 * fmean(seconds for _, seconds in each):.1f}" for each in settings),
    ]
    return f"| {' | '.join(cells)} |"


def main(data: Path) -> None:
    tests = [photo for photo in read_manifest(data) if photo.split == "test"]
    leaves = [photo for photo in tests if photo.label != NO_LEAF and not photo.is_other_crop]
    print("| Model | Lab, % | Field, % | Parameters | TFLite, MB | ms, lab / field |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for recipe in map(Recipe.load, sorted(RECIPES.glob("*.yaml"))):
        print(row(recipe.name, train(recipe, data, Path("runs") / recipe.name), leaves), flush=True)
    shipped = Bundle.open(SHIPPED["classifier"])
    print(row("shipped, `--fast`", shipped, leaves, fast=True))
    print(row("shipped", shipped, leaves))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
