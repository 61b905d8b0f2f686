"""Estimates how a classifier does on held-out sources and labels, from its bundle alone."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from leafscope.classification.last_layer import LastLayer
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Manifest
from leafscope.models.runtime import Floats
from leafscope_training.classification.refitting import refit
from leafscope_training.classification.sample import FeatureSample
from leafscope_training.evaluation.tables import Table

_ROUNDS_OF_LABELS = 4
_ROWS = {
    "new_source_": "a source",
    "untaught_": "a disease",
    "other_crops_": "a crop",
}


def in_training(manifest: Manifest) -> Table:
    """Tabulate the cross-validation figures that training recorded in the manifest."""
    table = {
        name: {
            key.removeprefix(prefix): value
            for key, value in manifest.figures.items()
            if key.startswith(prefix)
        }
        for prefix, name in _ROWS.items()
    }
    return {name: row for name, row in table.items() if row}


def of_last_layer(bundle: Bundle) -> Table:
    """Refit the last pass's final layer without each source or group of diseases, and score it.

    It is tested on the bundle's sample of their training features. The layers below did learn from
    those, so the figures are optimistic: use them to compare sources, not as a forecast.
    """
    network = bundle.manifest.passes[-1]
    if not network.teachable:
        return {}
    sample = FeatureSample.load(bundle.file(network.sample_file))
    least = max(each.answer_from for each in network.calibrations.values())
    is_leaf, table = sample.labels != NO_LEAF, {}
    for source in sorted(set(sample.sources[is_leaf].tolist())):
        out = is_leaf & (sample.sources == source)
        if (tested := out & np.isin(sample.labels, sample.labels[~out])).any():
            guesses, chances = _without(sample, out, tested)
            right, answered = guesses == sample.labels[tested], chances >= least
            table[source] = _row(top1=right, answered=answered, right_when_answered=right[answered])

    diseases = sorted({x for x in sample.labels[is_leaf].tolist() if condition_of(x) != HEALTHY})
    rounds = [
        np.isin(sample.labels, diseases[n::_ROUNDS_OF_LABELS]) for n in range(_ROUNDS_OF_LABELS)
    ]
    rounds = [out for out in rounds if out.any() and len(set(sample.labels[~out])) > 1]
    if rounds:
        guesses, chances = map(
            np.concatenate, zip(*(_without(sample, out, out) for out in rounds), strict=True)
        )
        answered = (chances >= least) & (guesses != NO_LEAF)
        healthy = np.equal([*map(condition_of, guesses)], HEALTHY)
        table["each disease"] = _row(answered=answered, called_healthy=answered & healthy)
    return table


def _without(
    sample: FeatureSample, out: NDArray[np.bool_], tested: NDArray[np.bool_]
) -> tuple[NDArray[np.str_], Floats]:
    """Refit without the examples `out`, and predict a label and probability for those `tested`."""
    labels: Sequence[str] = sorted(set(sample.labels[~out].tolist()))
    blank = LastLayer(
        np.zeros((sample.features.shape[1], len(labels)), np.float32),
        np.zeros(len(labels), np.float32),
    )
    layer = refit(blank, labels, labels, sample.where(~out))
    chances = softmax(layer.logits(sample.features[tested]), axis=1)
    return np.take(labels, chances.argmax(axis=1)), chances.max(axis=1)


def _row(**flags: NDArray[np.bool_]) -> dict[str, float]:
    shares = {name: round(float(each.mean()), 4) for name, each in flags.items() if each.size}
    return {"views": len(flags["answered"])} | shares
