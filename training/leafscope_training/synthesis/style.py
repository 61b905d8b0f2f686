"""Neural style transfer (Gatys et al., 2016) on the first three blocks of VGG."""

import keras
import numpy as np
import tensorflow as tf
from keras import KerasTensor, ops

from leafscope.errors import SetupError
from leafscope.execution import calls
from leafscope.execution.parallel import usable_cores
from leafscope.imaging import Pixels, resize
from leafscope_training.engine import devices
from leafscope_training.networks.pretrained import backbone, standardised

_REPOSITORIES = {"vgg16": "timm/vgg16.tv_in1k", "vgg19": "timm/vgg19.tv_in1k"}
# Deeper layers hold shapes, which would move lesions about, and they double the cost.
_LAYERS = ("block1_conv1", "block2_conv1", "block3_conv1")
_SIDE = 128
_CONTENT_WEIGHT = 0.15
_FIRST_STEP_LEVELS = 5.0
_MOMENTUM = 0.7


class StyleTransfer:
    """Restyles a photo with the colour and texture of another.

    The change is optimised at a small size and then added to the photo, which so keeps its detail.
    """

    def __init__(self, features: keras.Model) -> None:
        self._features = features
        # Without XLA, oneDNN takes a thousand times as long over a batch of one on some CPUs.
        self._targets = tf.function(self._content_and_grams, autograph=False, jit_compile=True)
        self._gradient = tf.function(self._gradient_of_loss, autograph=False, jit_compile=True)

    def __call__(self, pixels: Pixels, style: Pixels, steps: int, strength: float) -> Pixels:
        start, other = (resize(x, _SIDE, _SIDE)[None].astype(np.float32) for x in (pixels, style))
        (content, _), (_, grams) = self._targets(start), self._targets(other)
        image, velocity = start, np.zeros_like(start)
        for step in range(steps):
            calls.stop_if_abandoned()
            gradient = self._gradient(image, content, grams).numpy()
            velocity = _MOMENTUM * velocity + (1 - _MOMENTUM) * gradient / (gradient.std() + 1e-20)
            image = np.clip(image - _FIRST_STEP_LEVELS * (1 - step / steps) * velocity, 0, 255)
        change = resize((image - start)[0], *pixels.shape[1::-1])
        return np.asarray(np.clip(pixels + strength * change, 0, 255).round(), np.uint8)

    def _content_and_grams(self, image: KerasTensor) -> tuple[KerasTensor, list[KerasTensor]]:
        maps = [ops.reshape(each, (-1, each.shape[-1])) for each in self._features(image)]
        return maps[-1], [ops.transpose(each) @ each / each.shape[0] for each in maps]

    def _gradient_of_loss(
        self, image: KerasTensor, content: KerasTensor, grams: list[KerasTensor]
    ) -> KerasTensor:
        with tf.GradientTape(watch_accessed_variables=False) as tape:
            tape.watch(image)
            own_content, own_grams = self._content_and_grams(image)
            loss = _CONTENT_WEIGHT * _gap(own_content, content) + sum(
                map(_gap, own_grams, grams, strict=True)
            )
        return tape.gradient(loss, image)


def _gap(found: KerasTensor, wanted: KerasTensor) -> KerasTensor:
    """Relative, so that every layer weighs the same in either VGG."""
    return ops.sum(ops.square(found - wanted)) / (ops.sum(ops.square(wanted)) + 1e-6)


def load(network: str) -> StyleTransfer:
    """Download the VGG network and make a `StyleTransfer`, limited to half of the cores."""
    if network not in _REPOSITORIES:
        raise SetupError(f"there is no style network {network!r}; use vgg16 or vgg19")
    devices.limit_threads(max(usable_cores() // 2, 1))
    body = backbone(_REPOSITORIES[network], image_shape=(_SIDE, _SIDE, 3))
    blocks = keras.Model(body.input, [body.get_layer(name).output for name in _LAYERS])
    images = keras.Input((_SIDE, _SIDE, 3))
    return StyleTransfer(keras.Model(images, blocks(standardised(images))))
