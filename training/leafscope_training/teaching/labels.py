"""Teaches a classifier new labels, or adapts those that it has, and writes the taught bundle."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from leafscope.classification.service import Classifier
from leafscope.errors import SetupError
from leafscope.models.bundle import Bundle
from leafscope.models.loading import load
from leafscope.models.manifest import Label
from leafscope.teaching.bundles import taught_bundle, taught_manifest
from leafscope_training.classification.catalogue import describe
from leafscope_training.classification.label_records import figures
from leafscope_training.dataset.manifest import LabelledPhoto, digest
from leafscope_training.evaluation.diagnosing import Case
from leafscope_training.teaching import checking
from leafscope_training.teaching.encoding import encode
from leafscope_training.teaching.fitting import PassArrays


@dataclass(frozen=True)
class TaughtClassifier:
    """The taught bundle, with its new labels and each photo's cross-validated findings."""

    bundle: Bundle
    new: list[str]
    """The labels that the bundle did not have before."""
    cases: list[Case]
    """Each photo's findings, by a fit that it was left out of."""


def teach_labels(
    photos: Sequence[LabelledPhoto], out: Path, start: Path | None = None
) -> TaughtClassifier:
    """Write a classifier to `out`: the one in `start`, or the shipped one, taught these photos."""
    base, runtime = load("classification", start)
    if not all(each.teachable for each in base.manifest.passes):
        raise SetupError(
            f"{base.title} cannot be taught, since it holds no sample of its training features; "
            "run `leafscope train` on its recipe again, or start from the shipped classifier"
        )
    manifest = taught_manifest(base, out)
    new = sorted({photo.label for photo in photos} - {each.label for each in manifest.labels})
    labels: list[Label] = [*manifest.labels, *map(describe, new)]
    manifest = manifest.model_copy(update={"labels": labels})

    passes = [PassArrays.load(each, base) for each in manifest.passes]
    encoded = encode(photos, Classifier(base, runtime).passes)
    scored = checking.cross_validated(passes, encoded, manifest)
    manifest = checking.calibrated(manifest, scored, new)
    decisions = [photo.replay(manifest.passes, manifest.labels) for photo in scored]
    manifest = manifest.model_copy(
        update={
            "figures": figures(manifest.labels, scored, decisions),
            "data_digest": digest((f"{manifest.data_digest} {p.label}", p.path) for p in photos),
        }
    )
    taught = checking.taught_passes(passes, encoded, manifest)
    with taught_bundle(base, manifest, out) as draft:
        for each in taught:
            each.save(draft)
    cases = [checking.case_of(*each, manifest) for each in zip(photos, scored, strict=True)]
    return TaughtClassifier(Bundle.open(out), new, cases)
