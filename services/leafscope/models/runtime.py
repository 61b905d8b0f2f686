"""What the services need of whatever executes a model."""

from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating]


class Runtime(Protocol):
    """Executes the passes of one bundle. Safe to call from several threads."""

    def run(self, name: str, inputs: Floats) -> dict[str, Floats]:
        """One pass's outputs by name, for a float32 batch. Photos are RGB from 0 to 255."""
