"""A classifier with attention pooling over its own frozen DINOv2-small, at any input size."""

from typing import Any

import keras
from keras import layers, ops

from leafscope_training.networks.network import Network
from leafscope_training.networks.pretrained import backbone, standardised

# The last block knows what a thing is; an earlier one still holds its colour and texture.
_TAPPED_BLOCKS = (8, 12)


def dinov2_small(
    size: int, classes: int, dropout: float, width: int = 512, heads: int = 8
) -> Network:
    """Build a classifier that pools a frozen DINOv2-small's patch tokens by attention.

    A lesion may fill one patch in two hundred, so average pooling would lose it.
    """
    body = backbone("facebook/dinov2-small", image_shape=(size, size, 3))
    images = keras.Input((size, size, 3))
    x = body.embeddings(standardised(images))
    taps = []
    for number, block in enumerate(body.encoder.layers, start=1):
        x = block(x)
        if number in _TAPPED_BLOCKS:
            taps.append(layers.LayerNormalization(center=False, scale=False, epsilon=1e-6)(x))
    trunk = keras.Model(images, layers.Concatenate()(taps))

    tokens = keras.Input(trunk.output_shape[1:])
    patches = layers.Dense(width, activation="relu")(PatchDropout()(tokens[:, 1:]))
    attention = layers.Softmax(axis=1)(layers.Dense(heads, use_bias=False)(patches))
    by_head = layers.Reshape((-1, heads, width // heads))(patches)
    pooled = layers.Flatten()(ops.sum(by_head * ops.expand_dims(attention, -1), axis=1))
    features = layers.Concatenate()([tokens[:, 0], pooled])
    logits = layers.Dense(classes, kernel_initializer="zeros")(layers.Dropout(dropout)(features))
    # The last class token was never trained on our labels, so it detects new crops best.
    summary = tokens[:, 0, -body.hidden_dim :]
    return Network(keras.Model(tokens, logits), trunk, features=summary, xla=True)


@keras.saving.register_keras_serializable("leafscope")
class PatchDropout(layers.Layer):  # type: ignore[misc]
    """Drops a random half of the patches in training, which augments and halves the cost."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        self._seeds = keras.random.SeedGenerator()

    def call(self, patches: keras.KerasTensor, training: bool = False) -> keras.KerasTensor:
        if not training:
            return patches
        count = patches.shape[1]
        order = ops.argsort(keras.random.uniform((count,), seed=self._seeds))
        return ops.take(patches, order[: count // 2], axis=1)
