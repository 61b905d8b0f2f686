"""A network as a frozen, pretrained trunk under a top that we train."""

from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np


@dataclass(frozen=True)
class Network:
    """Takes RGB values from 0 to 255 and gives logits.

    Only the top's weights are stored: the trunk can be downloaded again.
    """

    top: keras.Model
    trunk: keras.Model | None = None
    features: keras.KerasTensor | None = None
    """What in the top tells unfamiliar photos; by default, its last layer's input."""
    part: keras.Model | None = None
    """What in the top is stored and served, where the rest only helps to train it."""
    xla: bool = False
    """Whether XLA makes it faster. It does for transformers; depthwise convolutions get slower."""

    def __post_init__(self) -> None:
        if self.trunk is not None:
            self.trunk.trainable = False

    @property
    def served(self) -> keras.Model:
        return self.top if self.part is None else self.part

    def whole(self) -> keras.Model:
        """The trunk and the top as one model."""
        if self.trunk is None:
            return self.top
        images = keras.Input(self.trunk.input_shape[1:], name="images")
        return keras.Model(images, self.top(self.trunk(images)))

    def save_weights(self, path: Path) -> None:
        """Store the top's weights, in float16 where it can hold them."""
        limit = np.finfo(np.float16).max
        weights = [
            each.astype(np.float16) if np.abs(each).max() < limit else each
            for each in self.served.get_weights()
        ]
        np.savez_compressed(path, *weights)

    def load_weights(self, path: Path) -> None:
        """Restore what `save_weights` stored."""
        with np.load(path) as stored:
            self.served.set_weights([each.astype(np.float32) for each in stored.values()])
