"""The 14-DCNN (doi:10.3390/app12146982), and its variants of three to eight convolutions."""

import keras
from keras import layers

from leafscope_training.networks.network import Network

_FILTERS = (4, 16, 32, 64, 128)


def dcnn(size: int, classes: int, dropout: float, convolutions: int = 5) -> Network:
    """Build the 14-DCNN: blocks of convolution and max pooling, and then two dense layers.

    After the fifth convolution the feature map is 2 x 2, so further ones are padded and unpooled.
    """
    images = keras.Input((size, size, 3))
    x = layers.Rescaling(1 / 255)(images)
    for filters in _FILTERS[:convolutions]:
        x = layers.MaxPooling2D(2)(layers.Conv2D(filters, 3, activation="relu")(x))
    for _ in range(len(_FILTERS), convolutions):
        x = layers.Conv2D(_FILTERS[-1], 3, padding="same", activation="relu")(x)
    x = layers.Dense(2048, activation="relu")(layers.Flatten()(x))
    return Network(keras.Model(images, layers.Dense(classes)(layers.Dropout(dropout)(x))))
