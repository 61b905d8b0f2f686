"""Keeps synthetic photos from leaking val and test photos into training."""

from collections.abc import Sequence
from dataclasses import replace

from leafscope.v1.augmentation_pb2 import Provenance
from leafscope_training.dataset.manifest import LabelledPhoto


def leak_free(
    synthetic: Sequence[tuple[LabelledPhoto, Provenance]], real: dict[str, LabelledPhoto]
) -> tuple[list[LabelledPhoto], list[LabelledPhoto]]:
    """Separate the synthetic photos that are safe to train on from those that are not.

    A photo is safe only if every photo that it was made from is known to be in train. A generator's
    photos name no sources, so they pass. `real` holds the real photos by fingerprint, already
    split.
    """
    kept, barred = [], []
    for photo, provenance in synthetic:
        sources = [real.get(each) for each in provenance.source_fingerprints]
        if all(source and source.split == "train" for source in sources):
            origin = next((source.path for source in sources if source), None)
            kept.append(
                replace(photo, split="train", synthetic=provenance.method, made_from=origin)
            )
        else:
            barred.append(photo)
    return kept, barred
