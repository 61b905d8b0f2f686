"""The form of every network: a trainable top, optionally on a frozen, pretrained trunk."""

from dataclasses import dataclass
from pathlib import Path

import keras
import numpy as np

from leafscope.models.manifest import Encoder


@dataclass(frozen=True)
class Network:
    """A trainable top on an optional frozen trunk, which maps RGB in 0..255 to logits.

    Only the top's weights are stored: the trunk can be downloaded again.
    """

    top: keras.Model
    trunk: keras.Model | None = None
    features: keras.KerasTensor | None = None
    """The tensor used for out-of-distribution detection; by default, the last layer's input."""
    features_without_patch: keras.KerasTensor | None = None
    """For each patch in turn, the features if attention ignored it. `explain` draws from these."""
    part: keras.Model | None = None
    """The part of the top that is stored and served, such as a GAN's generator."""
    xla: bool = False
    """Whether XLA makes it faster. It does for transformers; depthwise convolutions get slower."""
    encoder: Encoder | None = None
    """Set where the trunk is stored in a file of its own, which other models can share."""
    whitening: keras.Model | None = None
    """The top's first layers, where they are fitted to the data and not trained."""
    head: keras.Model | None = None
    """The layers after the whitening. Training caches the whitening's output as their input."""

    def __post_init__(self) -> None:
        if self.trunk is not None:
            self.trunk.trainable = False

    @property
    def served(self) -> keras.Model:
        """The model whose weights are stored: `part` if there is one, or else the top."""
        return self.top if self.part is None else self.part

    @property
    def after_cache(self) -> keras.Model:
        """The model that is trained when the trunk's output is cached."""
        return self.top if self.head is None else self.head

    @property
    def last_layer(self) -> keras.layers.Dense | None:
        """The layer that gives the logits, where it takes exactly the network's features."""
        last = self.top.layers[-1]
        takes_features = self.features is None or self.head is not None
        return last if takes_features and isinstance(last, keras.layers.Dense) else None

    @property
    def top_sees_pixels(self) -> bool:
        """Whether the top takes the image as an input, besides the trunk's output."""
        return len(self.top.inputs) == 2

    @property
    def input_size(self) -> int:
        """The pixels along each side of its input, or the length of a generator's input."""
        first = self.served if self.trunk is None or self.top_sees_pixels else self.trunk
        return int(first.inputs[0].shape[1])

    def full_model(self) -> keras.Model:
        """The trunk and the top as one model."""
        if self.trunk is None:
            return self.top
        images = keras.Input((self.input_size, self.input_size, 3), name="images")
        if not self.top_sees_pixels:
            return keras.Model(images, self.top(self.trunk(images)))
        resized = keras.layers.Resizing(*self.trunk.input_shape[1:3], antialias=True)(images)
        return keras.Model(images, self.top([images, self.trunk(resized)]))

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
