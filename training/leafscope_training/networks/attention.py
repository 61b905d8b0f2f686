"""Attention pooling over the shared encoder's patches: the classifier's deep pass."""

import keras
import numpy as np
from keras import layers, ops

from leafscope_training.networks.dinov2 import PatchDropout
from leafscope_training.networks.encoder import ENCODER, WIDTH, encoder_tokens, on_encoder
from leafscope_training.networks.network import Network
from leafscope_training.networks.whitening import STEPS

# Whitening gives every principal component equal variance. This favours the leading ones again.
_EMPHASIS = ((np.arange(WIDTH) + 20) / 120) ** -0.35


def dinov2_attention(
    size: int, classes: int, dropout: float, width: int = 384, heads: int = 12
) -> Network:
    """Build a classifier that pools the shared encoder's whitened patch tokens by attention.

    A lesion may fill one patch in two hundred, so average pooling would lose it.
    """
    if size != ENCODER.input_size:
        raise ValueError(f"the shared encoder takes {ENCODER.input_size} pixels a side")
    whitening = _whitening()
    both = _pooling(whitening.output_shape[1:], width, heads)
    pooling = keras.Model(both.input, both.output[0])
    last = layers.Dense(classes, kernel_initializer="zeros")
    cached, tokens = keras.Input(whitening.output_shape[1:]), encoder_tokens()
    head = keras.Model(cached, last(layers.Dropout(dropout)(pooling(cached))))
    features, without_patch = both(whitening(tokens))
    top = keras.Model(tokens, last(features))
    return on_encoder(
        top, features=features, features_without_patch=without_patch, whitening=whitening, head=head
    )


def _whitening() -> keras.Model:
    """The layers that do what `Whitening` does, once they have its weights."""
    tokens = encoder_tokens()
    parts = [layers.Dense(WIDTH)(part) for part in (tokens[:, :1, -WIDTH:], tokens[:, 1:])]
    return keras.Model(tokens, ops.clip(layers.Concatenate(axis=1)(parts), -127, 127))


def _pooling(shape: tuple[int, ...], width: int, heads: int) -> keras.Model:
    """Build the model that pools whitened tokens: all of them, and with each patch left out."""
    whitened = keras.Input(shape)
    patches = layers.Rescaling((_EMPHASIS / STEPS).tolist())(PatchDropout()(whitened[:, 1:]))
    patches = layers.Dense(width, activation="relu")(patches)
    attention = layers.Softmax(axis=1)(layers.Dense(heads, use_bias=False)(patches))
    by_head = layers.Reshape((-1, heads, width // heads))(patches)
    weights = ops.expand_dims(attention, -1)
    weighted = by_head * weights
    total = ops.sum(weighted, axis=1)
    without_patch = (ops.expand_dims(total, 1) - weighted) / ops.maximum(1 - weights, 1e-3)
    return keras.Model(
        whitened, [layers.Flatten()(total), layers.Reshape((-1, width))(without_patch)]
    )
