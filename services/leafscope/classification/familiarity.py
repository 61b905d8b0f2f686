"""How far a photo lies from the training photos, in a network's feature space."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from leafscope.models.runtime import Floats


@dataclass(frozen=True)
class Prototypes:
    """The mean features of each label in each setting, in a space where each spreads evenly."""

    projection: Floats
    centres: Floats
    settings: NDArray[np.str_]

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            projection, centres = (stored[k].astype(np.float32) for k in ("projection", "centres"))
            return cls(projection, centres, stored["settings"])

    def save(self, path: Path) -> None:
        projection, centres = self.projection.astype(np.float16), self.centres
        np.savez_compressed(path, projection=projection, centres=centres, settings=self.settings)

    def nearest(self, features: Floats) -> tuple[str, float]:
        """The setting of the nearest prototype, and the Mahalanobis distance to it."""
        point = unit_length(features) @ self.projection
        distances = np.linalg.norm(self.centres - point, axis=1)
        return str(self.settings[distances.argmin()]), float(distances.min())


def unit_length(features: Floats) -> Floats:
    """Only the direction of a feature vector says what it shows."""
    return np.asarray(features / (np.linalg.norm(features, axis=-1, keepdims=True) + 1e-9))
