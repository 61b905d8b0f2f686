"""Loads pretrained networks into Keras, and scales images as they expect."""

import contextlib
import io

import keras
import keras_hub
import numpy as np

from leafscope.errors import SetupError
from leafscope_training.networks.downloads import download

_MEAN = np.array([0.485, 0.456, 0.406])
_DEVIATION = np.array([0.229, 0.224, 0.225])


def backbone(repository: str, **config: object) -> keras.Model:
    """Load a pretrained network from Hugging Face, or from the local cache."""
    folder = download(repository)
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # The converter prints each weight's name.
            return keras_hub.models.Backbone.from_preset(str(folder), **config)
    except (OSError, ValueError) as error:
        raise SetupError(f"{repository} cannot be loaded: {error}") from error


def standardised(images: keras.KerasTensor) -> keras.KerasTensor:
    """Normalise RGB in 0..255 by ImageNet's mean and standard deviation."""
    scale, offset = 1 / (255 * _DEVIATION), -_MEAN / _DEVIATION
    return keras.layers.Rescaling(scale.tolist(), offset.tolist())(images)
