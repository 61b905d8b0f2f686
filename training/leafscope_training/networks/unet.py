"""A small U-Net that labels each pixel by colour and texture alone, with no pretrained encoder.

It has plain convolutions only, because those train fastest on a CPU, and it does no work at full
resolution, where a CPU waits for memory.
"""

import keras
from keras import KerasTensor, layers

from leafscope_training.networks.network import Network

_STEM_WIDTH = 16
_WIDTHS = (24, 40, 64, 96)
_STRIDE = 2 ** (len(_WIDTHS) + 1)


def unet(size: int, classes: int, dropout: float) -> Network:
    """Build a U-Net that maps RGB in 0..255 to logits for each pixel. Its weights fit any size."""
    if size % _STRIDE:
        raise ValueError(f"The U-Net's size must be a multiple of {_STRIDE}, not {size}.")
    pixels = keras.Input((size, size, 3), name="pixels")
    features = layers.Rescaling(1 / 64, offset=-2)(pixels)
    features = convolve(features, _STEM_WIDTH, kernel=4, stride=2)

    skips = []
    for width in _WIDTHS:
        skips.append(features)
        features = convolve(features, width, stride=2)
        features = layers.Add()([features, convolve(features, width)])

    if dropout:
        features = layers.SpatialDropout2D(dropout)(features)
    # Yellow is a lesion on a green leaf and healthy on a yellow one, so every level of the decoder
    # is told what the whole view looks like.
    context = layers.GlobalAveragePooling2D(keepdims=True)(features)
    for skip in reversed(skips):
        width = skip.shape[-1]
        features = convolve(features, width, kernel=1 if features.shape[-1] == _WIDTHS[-1] else 3)
        features = layers.Add()([features, layers.Conv2D(width, 1)(context)])
        features = layers.Add()([layers.UpSampling2D(interpolation="bilinear")(features), skip])

    features = layers.Conv2D(_STEM_WIDTH, 1, activation="relu")(features)
    # Each feature vector labels its own four pixels, which keeps pustules that upsampling blurs.
    logits = layers.Conv2DTranspose(
        classes, 2, strides=2, kernel_initializer=AlikeForEachPixel(), name="logits"
    )(features)
    return Network(keras.Model(pixels, logits, name="unet"))


@keras.saving.register_keras_serializable("leafscope")
class AlikeForEachPixel(keras.initializers.Initializer):  # type: ignore[misc]
    """Starts a transposed convolution as plain upsampling (ICNR; Aitken et al., 2017).

    With a random kernel for each of the four pixels, it draws a checkerboard until it has trained
    long enough to make them agree.
    """

    def __call__(self, shape: tuple[int, ...], dtype: str | None = None) -> KerasTensor:
        one = keras.initializers.GlorotUniform()((1, 1, *shape[2:]), dtype)
        return keras.ops.tile(one, (*shape[:2], 1, 1))

    def get_config(self) -> dict[str, object]:
        return {}


def convolve(
    features: KerasTensor, width: int, kernel: int = 3, stride: int = 1, momentum: float = 0.95
) -> KerasTensor:
    """A convolution, batch normalisation and ReLU."""
    features = layers.Conv2D(width, kernel, stride, padding="same", use_bias=False)(features)
    return layers.ReLU()(layers.BatchNormalization(momentum=momentum)(features))
