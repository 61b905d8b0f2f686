"""Classifiers on EfficientNet-Lite0, partly fine-tuned or wholly frozen: the quick pass."""

import keras
from keras import layers, ops

from leafscope_training.networks.network import Network
from leafscope_training.networks.pretrained import backbone, standardised

_STAGE_ENDS = {2: "block2b_add", 3: "block3b_add", 4: "block4c_add", 5: "block5c_add"}
_REPOSITORY = "timm/efficientnet_lite0.ra_in1k"


def efficientnet_lite0(size: int, classes: int, dropout: float, frozen_stages: int = 3) -> Network:
    """Build EfficientNet-Lite0, to be fine-tuned above its first `frozen_stages` stages.

    Batch norm keeps its pretrained statistics: that is faster, and the same at any batch size.
    """
    if frozen_stages not in _STAGE_ENDS:
        raise ValueError("frozen_stages is from 2 to 5")
    body = backbone(_REPOSITORY, input_shape=(size, size, 3))
    for layer in body.layers:
        layer.trainable = not isinstance(layer, layers.BatchNormalization)
    cut = body.get_layer(_STAGE_ENDS[frozen_stages]).output
    images = keras.Input((size, size, 3))
    trunk = keras.Model(images, keras.Model(body.input, cut)(standardised(images)))

    maps = keras.Input(cut.shape[1:])
    features = layers.GlobalAveragePooling2D()(keras.Model(cut, body.output)(maps))
    logits = layers.Dense(classes, kernel_initializer="zeros")(layers.Dropout(dropout)(features))
    return Network(keras.Model(maps, logits), trunk)


def efficientnet_pooled(size: int, classes: int, dropout: float, width: int = 512) -> Network:
    """Build one hidden layer on a frozen EfficientNet-Lite0's pooled feature maps.

    Early stages hold colour and texture, and their maxima keep a small lesion from averaging out.
    """
    body = backbone(_REPOSITORY, input_shape=(size, size, 3))
    maps = [body.get_layer(name).output for name in (*_STAGE_ENDS.values(), "block6d_add")]
    pooled = [pool(each, axis=(1, 2)) for each in maps for pool in (ops.mean, ops.max, ops.min)]
    pooled.append(ops.mean(body.output, axis=(1, 2)))
    images = keras.Input((size, size, 3))
    summary = keras.Model(body.input, layers.Concatenate()(pooled))(standardised(images))

    cached = keras.Input(summary.shape[1:])
    inputs = layers.Dropout(dropout / 2)(layers.BatchNormalization(momentum=0.9)(cached))
    features = layers.Dense(width, activation="relu")(inputs)
    logits = layers.Dense(classes, kernel_initializer="zeros")(layers.Dropout(dropout)(features))
    return Network(keras.Model(cached, logits), keras.Model(images, summary))
