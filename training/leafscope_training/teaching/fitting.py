"""Extends one pass's last layer, prototypes and feature sample with newly taught photos."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from leafscope.classification.decision import PassOutput
from leafscope.classification.familiarity import Prototypes, unit_length
from leafscope.classification.last_layer import LastLayer
from leafscope.classification.passes import averaged_output
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Pass
from leafscope.models.runtime import Floats
from leafscope_training.classification.refitting import refit
from leafscope_training.classification.sample import EACH_KIND, FeatureSample


@dataclass(frozen=True)
class PassArrays:
    """The arrays of a pass that teaching changes. The last layer has a column for each label."""

    network: Pass
    labels: list[str]
    last_layer: LastLayer
    prototypes: Prototypes
    sample: FeatureSample

    @classmethod
    def load(cls, network: Pass, bundle: Bundle) -> Self:
        return cls(
            network,
            [each.label for each in bundle.manifest.labels],
            LastLayer.load(bundle.file(network.last_layer_file)),
            Prototypes.load(bundle.file(network.prototypes_file)),
            FeatureSample.load(bundle.file(network.sample_file)),
        )

    def taught(self, examples: FeatureSample, labels: list[str]) -> Self:
        """Refit for the new examples' labels, leaving the other labels' logits unchanged.

        The fit includes the stored sample. `labels` lists the present labels, and then the new
        ones.
        """
        added, counts = len(labels) - len(self.labels), Counter(examples.labels.tolist())
        kernel, bias = self.last_layer.kernel, self.last_layer.bias
        start = LastLayer(np.pad(kernel, ((0, 0), (0, added))), np.pad(bias, (0, added)))
        # However many photos it has, a taught label counts as much as one source of an old one.
        weights = [1.0] * len(self.sample.labels) + [EACH_KIND / counts[x] for x in examples.labels]
        both = FeatureSample.joined([self.sample, examples])
        return replace(
            self,
            labels=labels,
            last_layer=refit(start, labels, counts, both, np.array(weights)),
            prototypes=_with_prototypes_of(examples, self.prototypes),
            sample=FeatureSample.joined([self.sample, examples.thinned()]),
        )

    def predict(self, features: Floats) -> PassOutput:
        """Compute the pass's output for a specimen whose views have these features."""
        return averaged_output(self.last_layer.logits(features), features, self.prototypes)

    def save(self, folder: Path) -> None:
        """Replace the pass's arrays in a copy of its bundle."""
        self.last_layer.save(folder / self.network.last_layer_file)
        self.prototypes.save(folder / self.network.prototypes_file)
        self.sample.save(folder / self.network.sample_file)
        # `leafscope export` builds the network from these, of which the last layer's come last.
        with np.load(path := folder / f"{self.network.name}.weights.npz") as stored:
            below: Sequence[Floats] = list(stored.values())[:-2]
        np.savez_compressed(path, *below, self.last_layer.kernel, self.last_layer.bias)


def _with_prototypes_of(examples: FeatureSample, known: Prototypes) -> Prototypes:
    """Add a prototype for each label, in the setting of the nearest one that there is."""
    features = unit_length(examples.features)
    means = np.stack(
        [features[examples.labels == x].mean(axis=0) for x in np.unique(examples.labels)]
    )
    directions = unit_length((means - known.mean) @ known.projection)
    return replace(
        known,
        directions=np.concatenate([known.directions, directions]),
        settings=np.append(known.settings, [known.nearest(each)[0] for each in means]),
    )
