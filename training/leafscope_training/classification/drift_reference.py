"""Records the distances and confidences of the validation photos, as the reference for drift."""

from collections.abc import Sequence

import numpy as np

from leafscope.classification.decision import combine_passes
from leafscope.classification.drift import confidence_of
from leafscope.models.manifest import DriftReference, Pass
from leafscope_training.classification.scored import Novelty, ScoredPhoto

_QUANTILES = np.arange(1, 20) / 20


def with_drift_references(passes: Sequence[Pass], scored: Sequence[ScoredPhoto]) -> list[Pass]:
    """The calibrated passes, each with a reference from the photos of known labels and sources."""
    known = [photo for photo in scored if photo.novelty == Novelty.NOTHING]
    return [
        each.model_copy(update={"drift_reference": _reference(each, depth, known)})
        for depth, each in enumerate(passes, start=1)
    ]


def _reference(network: Pass, depth: int, photos: Sequence[ScoredPhoto]) -> DriftReference:
    outputs = [photo.pass_outputs[:depth] for photo in photos]
    evidence = [combine_passes(each, network.calibrations[each[-1].setting]) for each in outputs]
    return DriftReference(
        photos=len(photos),
        distances=np.quantile([each.distance for each in evidence], _QUANTILES).round(5).tolist(),
        confidences=np.quantile([*map(confidence_of, evidence)], _QUANTILES).round(5).tolist(),
    )
