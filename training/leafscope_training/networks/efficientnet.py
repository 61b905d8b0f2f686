"""EfficientNet-Lite0, the quick pass."""

import keras
from keras import layers

from leafscope_training.networks.network import Network
from leafscope_training.networks.pretrained import backbone, standardised

_STAGE_ENDS = {2: "block2b_add", 3: "block3b_add", 4: "block4c_add", 5: "block5c_add"}


def efficientnet_lite0(size: int, classes: int, dropout: float, frozen_stages: int = 3) -> Network:
    """Batch norm keeps its pretrained statistics: that is faster, and the same on any batch."""
    if frozen_stages not in _STAGE_ENDS:
        raise ValueError("frozen_stages is from 2 to 5")
    body = backbone("timm/efficientnet_lite0.ra_in1k", input_shape=(size, size, 3))
    for layer in body.layers:
        layer.trainable = not isinstance(layer, layers.BatchNormalization)
    cut = body.get_layer(_STAGE_ENDS[frozen_stages]).output
    images = keras.Input((size, size, 3))
    trunk = keras.Model(images, keras.Model(body.input, cut)(standardised(images)))

    maps = keras.Input(cut.shape[1:])
    features = layers.GlobalAveragePooling2D()(keras.Model(cut, body.output)(maps))
    logits = layers.Dense(classes, kernel_initializer="zeros")(layers.Dropout(dropout)(features))
    return Network(keras.Model(maps, logits), trunk)
