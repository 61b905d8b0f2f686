"""Scores the shipped classifier on collections, sources and labels that it never trained on.

It also shows whether an answer changes with how the leaf is framed. `leafscope evaluate` gives the
figures for the collections that it was trained on.
"""

import sys
from pathlib import Path

import numpy as np

from leafscope.classification.service import Classifier
from leafscope.cli.terminal import print_rows
from leafscope.domain.findings import ClassifyOptions, Finding
from leafscope.execution.parallel import in_parallel
from leafscope.gateway.diagnosis import Pipeline
from leafscope.imaging import Pixels
from leafscope.imaging.photo import Photo
from leafscope.leaves.cutting import SearchedPhoto
from leafscope.models.bundle import Bundle
from leafscope.severity.service import SeverityMeter
from leafscope.storage.tables import read_table
from leafscope_training.dataset.manifest import LabelledPhoto, read_manifest
from leafscope_training.evaluation import framings, leaving_out, scores
from leafscope_training.evaluation.diagnosing import diagnose_all
from leafscope_training.evaluation.tables import Table

RATED_SETS = {
    "bean": "bean/angular_leaf_spot",
    "rice": "rice/brown_spot",
    "wheat": "wheat/tan_spot",
}
"""Sets of the severity data that show one disease each, and that no classifier is trained on."""
STAGED_LEAVES = 60


def unseen_photos(data: Path, split: str) -> list[LabelledPhoto]:
    """The photos of `unseen/`, and those of the rated sets."""
    photos = [photo for photo in read_manifest(data / "unseen") if photo.split == split]
    for row in read_table(data / "severity" / "manifest.csv", ("path", "set", "split")):
        if (name := row.get("set")) in RATED_SETS and row.get("split") == split:
            path = data / "severity" / row.need("path")
            photos.append(LabelledPhoto(path, RATED_SETS[name], split, "rated", f"{name}-rated"))
    return photos


def framing(classifier: Classifier, data: Path, split: str) -> Table:
    """Tabulate how often a lab leaf keeps its best label, and its answer, in each other framing."""
    meter, options = SeverityMeter.load(), ClassifyOptions()
    photos = [photo for photo in read_manifest(data) if photo.split == split]
    leaves = framings.lone_leaves(photos, STAGED_LEAVES)

    def classify(pixels: Pixels) -> Finding:
        return Pipeline(classifier, meter).classify(Photo.of(pixels), options)

    def on_sheet(start: int) -> list[Finding | None]:
        pixels, cells = framings.sheet(leaves[start : start + 6])
        searched = SearchedPhoto.search(Photo.of(pixels), meter.find_leaves)
        cuts = [searched.cut(number) for number in searched.numbers]
        found = [[c for c in cuts if framings.lies_in(c.placement.box, cell)] for cell in cells]
        return [classifier.classify(searched.specimen(c[0]), options) if c else None for c in found]

    alone = list(in_parallel(classify, (leaf.pixels for leaf in leaves)))
    sheets = in_parallel(on_sheet, range(0, len(leaves), 6))
    staged = {"six to a sheet": [finding for each in sheets for finding in each]}
    for name, frame in framings.FRAMINGS.items():
        staged[name] = list(in_parallel(classify, map(frame, leaves)))

    table = {}
    for name, findings in staged.items():
        pairs = list(zip(alone, findings, strict=True))
        same = [
            b is not None and a.predictions[0].label == b.predictions[0].label for a, b in pairs
        ]
        kept = [s and b is not None and not b.doubt for s, (_, b) in zip(same, pairs, strict=True)]
        table[name] = {
            "leaves": len(leaves),
            "keeps_label": float(np.mean(same)),
            "keeps_answer": float(np.mean(np.array(kept)[[not each.doubt for each in alone]])),
        }
    return table


def show(title: str, table: Table, *columns: str) -> None:
    """Print these columns of a table, or all of them."""
    columns = columns or tuple(dict.fromkeys(key for row in table.values() for key in row))
    print_rows([{title: name} | {c: row.get(c) for c in columns} for name, row in table.items()], 3)


def main(data: Path, split: str = "test", name: str = "classifier") -> None:
    bundle = Bundle.named(name)
    classifier, cases = (
        Classifier.load(bundle.folder),
        diagnose_all(bundle, unseen_photos(data, split)),
    )
    columns = ("top1", "answered", "right_when_answered", "top1_with_crop", "top1_fast")
    show("unseen collections", scores.accuracy(cases), "photos", *columns)
    show("as one plant", scores.plants(cases, classifier))
    show("untaught", scores.abstention(cases))
    show("left out in training", leaving_out.in_training(bundle.manifest))
    show("left out of the last layer", leaving_out.of_last_layer(bundle))
    show("framing", framing(classifier, data, split))


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
