"""The interface of a model runtime, such as LiteRT or TF Serving."""

from typing import Protocol

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating]


class Runtime(Protocol):
    """Runs the networks of one bundle. It is safe to call from several threads."""

    def run(self, name: str, inputs: Floats) -> dict[str, Floats]:
        """Run the pass `name` on a float32 batch, and return its outputs by name.

        Photos are RGB, from 0 to 255.
        """
