"""Trains a segmenter with one crop left out, and scores it on that crop's train and val masks.

This is how to choose between ideas without looking at the test split.
"""

import sys
from pathlib import Path

from leafscope.domain.labels import crop_of
from leafscope.severity.service import SeverityMeter
from leafscope.storage.tables import read_table, table_writer
from leafscope_training.dataset.manifest import read_manifest, write_manifest
from leafscope_training.dataset.rated import rated_photos
from leafscope_training.evaluation.severity import agreement, readings
from leafscope_training.launch.run import train
from leafscope_training.recipes.recipe import Recipe

WORK = Path("runs/new-crop")
CROP, EPOCHS, SPLITS = "coffee", 3, ("train", "val")


def without_the_crop(data: Path) -> Path:
    """Write manifests that list every photo but the held-out crop's, and return their folder."""
    photos = [photo for photo in read_manifest(data) if crop_of(photo.label) != CROP]
    write_manifest(photos, WORK / "photos" / "manifest.csv")
    columns = ("path", "mask", "set", "percent", "split")
    with table_writer(WORK / "severity" / "manifest.csv", columns) as write_row:
        for split in SPLITS:
            for each in rated_photos(data, split):
                if each.group != CROP:
                    write_row(vars(each) | {"set": each.group, "split": split})
    files = ("path", "mask")
    with table_writer(WORK / "leaves" / "manifest.csv", files) as write_row:
        for row in read_table(data / "leaves" / "manifest.csv", files):
            write_row({column: str(data / "leaves" / row.need(column)) for column in files})
    return WORK


def main(data: Path, recipe: Recipe) -> None:
    short = recipe.model_copy(update={"passes": [recipe.passes[0].lasting(EPOCHS)]})
    bundle = train(short, without_the_crop(data), WORK / recipe.name)
    unseen = [each for split in SPLITS for each in rated_photos(data, split) if each.group == CROP]
    print(f"on its own crops' val photos: {bundle.manifest.figures}")
    print(f"on the crop left out: {agreement(readings(SeverityMeter.load(bundle.folder), unseen))}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute(), Recipe.load(Path(sys.argv[2])))
