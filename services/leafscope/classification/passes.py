"""Runs one of a classifier's networks, called a pass, on a leaf or a whole photo."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from leafscope.classification.decision import PassOutput
from leafscope.classification.familiarity import Prototypes
from leafscope.classification.last_layer import LastLayer
from leafscope.classification.views import views_of
from leafscope.domain.leaves import Specimen
from leafscope.execution import calls
from leafscope.models.bundle import Bundle
from leafscope.models.manifest import Pass
from leafscope.models.runtime import Floats, Runtime


@dataclass(frozen=True)
class LoadedPass:
    """A network that is ready to run, with its prototypes and its last layer."""

    network: Pass
    runtime: Runtime
    prototypes: Prototypes
    last_layer: LastLayer | None = None
    """Absent where the network's own logits are used, as in bundles of format version 1."""

    @classmethod
    def load(cls, network: Pass, bundle: Bundle, runtime: Runtime) -> Self:
        prototypes = Prototypes.load(bundle.file(network.prototypes_file))
        if not network.teachable:
            return cls(network, runtime, prototypes)
        return cls(
            network, runtime, prototypes, LastLayer.load(bundle.file(network.last_layer_file))
        )

    def run(self, images: Floats) -> dict[str, Floats]:
        """Compute the `logits` and `features` of a batch of images."""
        outputs = self.runtime.run(self.network.name, images)
        if self.last_layer is None:
            return outputs
        return outputs | {"logits": self.last_layer.logits(outputs["features"])}

    def predict(self, specimen: Specimen) -> PassOutput:
        """Run the network on each view of the specimen, and average the outputs."""
        with calls.step(f"classify_{self.network.name}"):
            outputs = self.run(np.array(views_of(specimen, self.network), np.float32))
        return averaged_output(outputs["logits"], outputs["features"], self.prototypes)


def averaged_output(logits: Floats, features: Floats, prototypes: Prototypes) -> PassOutput:
    """Average the logits, and the distances from the prototypes, of a specimen's views."""
    settings, distances = zip(*map(prototypes.nearest, features), strict=True)
    return PassOutput(logits.mean(axis=0), settings[0], float(np.mean(distances)))
