"""A class-conditional DCGAN (Radford et al., 2016), built as one model that outputs its losses."""

import math
from typing import Any

import keras
import numpy as np
from keras import KerasTensor, layers, ops

from leafscope_training.networks.network import Network

_NOISE = 32
_ENCODING_NOISE = 0.4
_COPYING_WEIGHT = 25
_REAL_TARGET = 0.9
_FIRST_SIDE = 4
_MOST_FILTERS_OVER_WIDTH = 8


def dcgan(size: int, classes: int, dropout: float, width: int = 24) -> Network:
    """Build the generator and the discriminator as one model, which outputs their two losses.

    Its input is a photo with its label's index as a fourth channel. Half of the samples must also
    reconstruct their photo from an encoding of it (Larsen et al., 2016). Without that, a short
    training collapses each label to one picture.
    """
    doublings = math.log2(size / _FIRST_SIDE)
    if doublings < 1 or not doublings.is_integer():
        raise ValueError("its size must be a power of two, from 8 up")
    filters = [width * min(2**level, _MOST_FILTERS_OVER_WIDTH) for level in range(int(doublings))]
    generator = _generator(classes, filters[::-1])
    encoder = _convolutions(size, [max(count // 3, 1) for count in filters], _NOISE, 0)

    inputs = keras.Input((size, size, 4), dtype="float32")
    photos = layers.RandomFlip("horizontal")(inputs[..., :3])
    labels = ops.one_hot(ops.cast(inputs[:, 0, 0, 3], "int32"), classes)
    encoded = layers.BatchNormalization(center=False, scale=False)(encoder(photos)[-1])
    noise, copying = _NoiseOrEncoding()(encoded)
    samples = generator(layers.Concatenate()([noise, labels]))
    contest = _Contest(_convolutions(size, filters, 1 + classes, dropout))
    return Network(keras.Model(inputs, contest(photos, samples, labels, copying)), part=generator)


def _generator(classes: int, filters: list[int]) -> keras.Model:
    codes = keras.Input((_NOISE + classes,), name="codes")
    # The label's weights start large, or the noise inputs would drown it for a long time.
    loud = keras.initializers.RandomNormal(stddev=0.7)
    label = layers.Dense(_NOISE, use_bias=False, kernel_initializer=loud)(codes[:, _NOISE:])
    x = layers.Dense(_FIRST_SIDE**2 * filters[0])(layers.Concatenate()([codes[:, :_NOISE], label]))
    x = layers.Reshape((_FIRST_SIDE, _FIRST_SIDE, filters[0]))(x)
    # Kernels start as bilinear upsampling, which leaves no chequerboard to unlearn.
    smooth = np.outer((1, 3, 3, 1), (1, 3, 3, 1))[..., None, None] / 9
    for count in (*filters[1:], 3):
        layer = layers.Conv2DTranspose(count, 4, 2, "same")
        x = layer(layers.ReLU()(layers.BatchNormalization(momentum=0.9)(x)))
        layer.kernel.assign(smooth * keras.random.normal(layer.kernel.shape[2:], stddev=0.05))
    return keras.Model(codes, layers.Rescaling(127.5, 127.5)(layers.Activation("tanh")(x)))


def _convolutions(size: int, filters: list[int], outputs: int, dropout: float) -> keras.Model:
    """Build strided convolutions that output every feature map, and then a dense layer's values."""
    photos = keras.Input((size, size, 3))
    maps = [layers.Rescaling(1 / 127.5, -1)(photos)]
    for count in filters:
        x = layers.Conv2D(count, 4, 2, "same")(maps[-1])
        maps.append(ops.where(x > 0, x, 0.2 * x))  # TensorFlow's optimiser trips over LeakyReLU.
    last = layers.Dense(outputs)(layers.Dropout(dropout)(layers.Flatten()(maps[-1])))
    return keras.Model(photos, [*maps, last])


class _NoiseOrEncoding(layers.Layer):  # type: ignore[misc]
    """Gives a random half of the batch its noisy encoding and the rest noise, and says which."""

    def __init__(self, **config: Any) -> None:
        super().__init__(**config)
        self._seeds = keras.random.SeedGenerator()

    def call(self, encoded: KerasTensor) -> tuple[KerasTensor, KerasTensor]:
        noise = keras.random.normal(ops.shape(encoded), dtype=encoded.dtype, seed=self._seeds)
        draws = keras.random.uniform(ops.shape(encoded[:, :1]), seed=self._seeds)
        noisy = (1 - _ENCODING_NOISE**2) ** 0.5 * encoded + _ENCODING_NOISE * noise
        return ops.where(draws < 0.5, noisy, noise), ops.cast(draws < 0.5, encoded.dtype)


class _Contest(layers.Layer):  # type: ignore[misc]
    """Computes the discriminator's loss and the generator's.

    Each loss has gradients only for its own network, so one optimiser can minimise their sum.
    """

    def __init__(self, discriminator: keras.Model, **config: Any) -> None:
        super().__init__(**config)
        self.discriminator, self._seeds = discriminator, keras.random.SeedGenerator()

    def call(
        self, photos: KerasTensor, samples: KerasTensor, labels: KerasTensor, copying: KerasTensor
    ) -> KerasTensor:
        # Shifted at random, or the generator would learn the grid of the discriminator's strides.
        down, across = ops.unstack(keras.random.randint((2,), -4, 4, seed=self._seeds))
        photos, samples = (_rolled(_rolled(x, down, 1), across, 2) for x in (photos, samples))
        network = self.discriminator
        fixed = [ops.stop_gradient(each) for each in network.trainable_variables]
        *real_maps, real = network(photos)
        *_, fake = network(ops.stop_gradient(samples))
        (*sample_maps, generator_fake), _ = network.stateless_call(
            fixed, network.non_trainable_variables, samples
        )
        real, fake, generator_fake = (
            x[:, 0] + ops.sum(x[:, 1:] * labels, 1) for x in (real, fake, generator_fake)
        )

        gaps = [
            ops.mean(ops.abs(ours - theirs), (1, 2, 3)) / (ops.mean(ops.abs(theirs)) + 1e-3)
            for ours, theirs in zip(sample_maps, map(ops.stop_gradient, real_maps), strict=True)
        ]
        copying_loss = _COPYING_WEIGHT * copying[:, 0] * (gaps[0] + sum(gaps[1:]) / len(gaps))
        catching_loss = ops.softplus(real) - _REAL_TARGET * real + ops.softplus(fake)
        return ops.stack([catching_loss, ops.softplus(-generator_fake) + copying_loss], axis=1)


def _rolled(images: KerasTensor, shift: KerasTensor, axis: int) -> KerasTensor:
    """Shift images along an axis, wrapping round. `ops.roll` takes only a constant shift."""
    length = images.shape[axis]
    return ops.take(images, (ops.arange(length) - shift) % length, axis=axis)
