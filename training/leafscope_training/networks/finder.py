"""The leaf finder: a small U-Net that takes the shared encoder's tokens at its narrowest level.

The tokens tell what is a leaf, and the pixels tell where it ends.
"""

from functools import partial

import keras
from keras import KerasTensor, layers

from leafscope_training.networks.encoder import GRID, encoder_tokens, on_encoder
from leafscope_training.networks.network import Network
from leafscope_training.networks.unet import convolve

_convolve = partial(convolve, momentum=0.9)

OUTPUT_STRIDE = 2
"""Logits come at half the input's resolution. Interpolating them gives edges within a pixel."""
_WIDTHS = (16, 32, 48)
_NARROWEST_WIDTH = 96
_SIZE = GRID * 2 ** (len(_WIDTHS) + 1)


def leaf_finder(size: int, classes: int, dropout: float) -> Network:
    """Build the finder, which maps RGB in 0..255 and its tokens to a logit map for each class."""
    if size != _SIZE:
        raise ValueError(f"The finder's size must be {_SIZE}, to match the encoder's patches.")
    pixels, tokens = keras.Input((size, size, 3), name="pixels"), encoder_tokens()
    features = _convolve(layers.Rescaling(1 / 64, offset=-2)(pixels), _WIDTHS[0], 4, stride=2)
    skips = [features]
    for width in _WIDTHS[1:]:
        features = _convolve(features, width, stride=2)
        if width == _WIDTHS[-1]:
            features = layers.Add()([features, _convolve(features, width)])
        skips.append(features)

    # A few of the encoder's channels are far larger than the rest, which would slow training.
    standardised = layers.BatchNormalization(momentum=0.98, center=False, scale=False)(tokens)
    meaning = layers.Dropout(dropout)(layers.Dense(_NARROWEST_WIDTH)(standardised))
    patches = layers.Reshape((GRID, GRID, -1))(layers.Cropping1D((1, 0))(meaning))
    whole = layers.Reshape((1, 1, -1))(layers.Cropping1D((0, GRID * GRID))(meaning))
    features = layers.Add()(
        [
            layers.BatchNormalization(momentum=0.9)(patches),
            layers.Conv2D(_NARROWEST_WIDTH, 1)(layers.LayerNormalization()(whole)),
            _convolve(features, _NARROWEST_WIDTH, stride=2),
        ]
    )
    features = layers.Add()([features, _convolve(features, _NARROWEST_WIDTH)])
    features = _attend(features)
    features = layers.Add()([features, _convolve(features, _NARROWEST_WIDTH)])
    # The last two classes describe the whole picture, so each has one logit that fills its plane.
    pooled = [
        layers.GlobalAveragePooling2D(keepdims=True),
        layers.GlobalMaxPooling2D(keepdims=True),
    ]
    summary = layers.LayerNormalization()(layers.Concatenate()([pool(features) for pool in pooled]))
    overall = layers.UpSampling2D(size // OUTPUT_STRIDE)(layers.Conv2D(2, 1)(summary))

    for skip in reversed(skips):
        width = skip.shape[-1]
        coarse = layers.UpSampling2D(interpolation="bilinear")(layers.Conv2D(width, 1)(features))
        features = _convolve(layers.Add()([coarse, skip]), width)
    # Most pixels are no leaf and no border, which need not be learnt.
    local = layers.Conv2D(classes - 2, 1, bias_initializer=keras.initializers.Constant(-2))(
        features
    )
    logits = layers.Concatenate(name="logits")([local, overall])
    return on_encoder(keras.Model([pixels, tokens], logits, name="leaf_finder"))


def _attend(features: KerasTensor) -> KerasTensor:
    """Apply self-attention over the patches: which leaf is the subject depends on the frame."""
    sequence = layers.LayerNormalization()(layers.Reshape((GRID * GRID, -1))(features))
    query, key, value = (layers.Dense(48)(sequence) for _ in range(3))
    weights = layers.Softmax()(layers.Rescaling(48**-0.5)(layers.Dot(2)([query, key])))
    attended = layers.Dense(features.shape[-1])(layers.Dot((2, 1))([weights, value]))
    return layers.Add()([features, layers.Reshape((GRID, GRID, -1))(attended)])
