"""The frozen DINOv2-small encoder that the finder, the classifier and the segmenter share."""

from typing import Any

import keras
from keras import layers

from leafscope.models.manifest import Encoder
from leafscope_training.networks.downloads import PINS
from leafscope_training.networks.network import Network
from leafscope_training.networks.pretrained import backbone, standardised

_REPOSITORY = "facebook/dinov2-small"
ENCODER = Encoder(
    file="dinov2-small-224.tflite",
    input_size=224,
    repository=_REPOSITORY,
    revision=PINS[_REPOSITORY].revision,
)
BLOCKS = (4, 8, 12)
"""The blocks whose outputs it gives. Early ones hold colour and texture, and late ones meaning."""
WIDTH = 384
"""The channels of each block."""
GRID = 16
"""The patches along each side of the image."""


def encoder_tokens() -> keras.KerasTensor:
    """Make the Keras input through which a network's top takes the encoder's output."""
    return keras.Input((1 + GRID * GRID, WIDTH * len(BLOCKS)), name="tokens")


def on_encoder(top: keras.Model, **options: Any) -> Network:
    """Put a top on the shared encoder. `options` are `Network`'s other fields."""
    return Network(top, shared_encoder(), encoder=ENCODER, **options)


def shared_encoder() -> keras.Model:
    """Build the encoder, which maps an image to a class token and patch tokens, row by row.

    Each token holds the layer-normalised outputs of `BLOCKS`, one after another.
    """
    shape = (ENCODER.input_size, ENCODER.input_size, 3)
    body, images = backbone(_REPOSITORY, image_shape=shape), keras.Input(shape)
    x, outputs = body.embeddings(standardised(images)), []
    for number, block in enumerate(body.encoder.layers, start=1):
        x = block(x)
        if number in BLOCKS:
            outputs.append(layers.LayerNormalization(center=False, scale=False, epsilon=1e-6)(x))
    return keras.Model(images, layers.Concatenate()(outputs))
