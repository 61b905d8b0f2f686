"""The networks that the papers compare with or build on."""

import keras
import numpy as np
from keras import layers
from safetensors.numpy import load_file

from leafscope_training.networks.downloads import WEIGHTS, download
from leafscope_training.networks.network import Network
from leafscope_training.networks.pretrained import backbone, standardised


def alexnet(size: int, classes: int, dropout: float) -> Network:
    """AlexNet in its one-tower form, trained from scratch."""
    images = keras.Input((size, size, 3))
    x = layers.Conv2D(64, 11, strides=4, padding="same", activation="relu")(standardised(images))
    x = layers.Conv2D(192, 5, padding="same", activation="relu")(layers.MaxPooling2D(3, 2)(x))
    x = layers.MaxPooling2D(3, 2)(x)
    for filters in (384, 256, 256):
        x = layers.Conv2D(filters, 3, padding="same", activation="relu")(x)
    x = layers.Flatten()(layers.MaxPooling2D(3, 2)(x))
    for _ in range(2):
        x = layers.Dense(4096, activation="relu")(layers.Dropout(dropout)(x))
    return Network(keras.Model(images, layers.Dense(classes)(x)))


def resnet50(size: int, classes: int, dropout: float) -> Network:
    """Frozen ResNet-50 under a linear layer."""
    return _linear_probe(_pretrained("timm/resnet50.a1_in1k", size), classes, dropout)


def vgg16(size: int, classes: int, dropout: float) -> Network:
    """Frozen VGG-16 convolutions under a linear layer."""
    return _linear_probe(_pretrained("timm/vgg16.tv_in1k", size), classes, dropout)


def vgg16_stages(size: int, classes: int, dropout: float) -> Network:
    """Frozen VGG-16 under one hidden layer: the stage classifier of Sibiya et al. (2021)."""
    trunk = _pretrained("timm/vgg16.tv_in1k", size)
    maps = keras.Input(trunk.output_shape[1:])
    x = layers.Dropout(dropout)(layers.Dense(32, activation="relu")(layers.Flatten()(maps)))
    return Network(keras.Model(maps, layers.Dense(classes)(x)), trunk)


def inception_v3(size: int, classes: int, dropout: float) -> Network:
    """Frozen Inception-v3 under a linear layer."""
    body = keras.applications.InceptionV3(False, weights=None, input_shape=(size, size, 3))
    _load_inception(body)
    images = keras.Input((size, size, 3))
    trunk = keras.Model(images, body(layers.Rescaling(2 / 255, -1)(images)))
    return _linear_probe(trunk, classes, dropout)


def _pretrained(repository: str, size: int) -> keras.Model:
    images = keras.Input((size, size, 3))
    body = backbone(repository, image_shape=(size, size, 3))
    return keras.Model(images, body(standardised(images)))


def _linear_probe(body: keras.Model, classes: int, dropout: float) -> Network:
    trunk = keras.Model(body.input, layers.GlobalAveragePooling2D()(body.output))
    features = keras.Input(trunk.output_shape[1:])
    x = layers.Dropout(dropout)(layers.BatchNormalization(momentum=0.9)(features))
    return Network(keras.Model(features, layers.Dense(classes)(x)), trunk)


def _load_inception(body: keras.Model) -> None:
    """keras-hub has no converter for this network, so its layers are matched by their order."""
    stored = load_file(download("timm/inception_v3.tv_in1k") / WEIGHTS)
    units = [key.removesuffix(".conv.weight") for key in stored if key.endswith(".conv.weight")]
    # Keras makes them in alphabetical order, except that a 5x5 branch precedes the 3x3 one.
    units = sorted((u for u in units if "Aux" not in u), key=lambda u: u.replace("5x5", "2x2"))

    def in_order(kind: type) -> list[keras.Layer]:
        found = (layer for layer in body.layers if isinstance(layer, kind))
        return sorted(found, key=lambda layer: (len(layer.name), layer.name))

    pairs = zip(units, in_order(layers.Conv2D), in_order(layers.BatchNormalization), strict=True)
    for unit, convolution, norm in pairs:
        gain, bias, mean, variance = (
            stored[f"{unit}.bn.{name}"]
            for name in ("weight", "bias", "running_mean", "running_var")
        )
        # Keras's batch norm has no gain here, so the kernel takes it.
        convolution.set_weights([np.transpose(stored[f"{unit}.conv.weight"], (2, 3, 1, 0)) * gain])
        norm.set_weights([bias, mean * gain, variance])
