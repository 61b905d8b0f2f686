"""The segmenter: a U-Net over the pixels and the shared encoder's patch tokens.

The encoder knows what a lesion is, and colour shows where it ends. All convolutions are plain ones
at half resolution or less, because those train fastest on a CPU.
"""

import math

import keras
from keras import KerasTensor, layers, ops

from leafscope.domain.tissues import Tissue
from leafscope_training.networks.encoder import BLOCKS, GRID, WIDTH, on_encoder
from leafscope_training.networks.network import Network
from leafscope_training.networks.unet import convolve

PATCH = 16
"""The pixels along each side of the square that one of the encoder's patches describes."""
TILE_SIZE = PATCH * GRID
"""The side of the tiles that it segments when served. It trains on smaller crops of them."""

_WIDTHS = (16, 24, 48)
"""At a half, a quarter and an eighth of the resolution."""


def tissue_unet(size: int, classes: int, dropout: float, width: int = 96) -> Network:
    """Build the segmenter, which maps RGB in 0..255 and its tokens to logits for each pixel."""
    if size % PATCH or size > TILE_SIZE:
        raise ValueError(f"the size must be a multiple of {PATCH}, and at most {TILE_SIZE}.")
    pixels = keras.Input((size, size, 3), name="pixels")
    tokens = keras.Input((1 + (size // PATCH) ** 2, WIDTH * len(BLOCKS)), name="tokens")

    colour = layers.Rescaling(1 / 64, offset=-2)(pixels)
    skips = [convolve(colour, _WIDTHS[0], kernel=4, stride=2)]
    for channels in _WIDTHS[1:]:
        x = convolve(skips[-1], channels, stride=2)
        skips.append(layers.Add()([x, convolve(x, channels)]))

    patches = layers.SpatialDropout2D(dropout)(PatchGrid()(tokens))
    x = convolve(skips[-1], width, stride=2)
    x = layers.Add()([x, layers.Conv2D(width, 1, activation="relu")(patches)])
    x = layers.Add()([x, convolve(x, width)])
    for skip in reversed(skips):
        channels = skip.shape[-1]
        x = layers.UpSampling2D(interpolation="bilinear")(layers.Conv2D(channels, 1)(x))
        kernel = 1 if skip is skips[0] else 3
        x = convolve(layers.Add()([x, skip]), channels, kernel)
    features = convolve(x, _WIDTHS[0], kernel=1)

    coarse = layers.Conv2D(classes + 3, 1)(features)
    top = keras.Model([pixels, tokens], ColourGuidedUpsampling()([coarse, colour]))
    top.input_spec = None  # It validates on whole tiles, which are larger than its crops.
    return on_encoder(top, features=features)


@keras.saving.register_keras_serializable("leafscope")
class PatchGrid(layers.Layer):  # type: ignore[misc]
    """Reshapes the patch tokens to a grid. It drops the class token, which mixes in background."""

    def call(self, tokens: KerasTensor) -> KerasTensor:
        side = math.isqrt(tokens.shape[1] - 1)
        return ops.reshape(tokens[:, 1:], (-1, side, side, tokens.shape[-1]))


@keras.saving.register_keras_serializable("leafscope")
class ColourGuidedUpsampling(layers.Layer):  # type: ignore[misc]
    """Doubles the resolution of logits, and sharpens the lesions' borders by each pixel's colour.

    The last three coarse channels say which change of colour means healthy at that place. Every
    pixel is treated alike, so unlike a transposed convolution this cannot draw a checkerboard.
    """

    def call(self, inputs: list[KerasTensor]) -> KerasTensor:
        coarse, colour = inputs
        size, classes = colour.shape[1:3], coarse.shape[-1] - 3
        logits, slopes = (
            ops.image.resize(part, size) for part in ops.split(coarse, [classes], axis=-1)
        )
        detail = colour - ops.image.resize(ops.average_pool(colour, 2), size)
        to_healthy = ops.one_hot([int(Tissue.HEALTHY)] * 3, classes, dtype=self.compute_dtype)
        return logits + ops.conv(slopes * detail, ops.reshape(to_healthy, (1, 1, 3, classes)))
