"""Augments a tile whose encoder output is cached, without running the encoder again."""

import numpy as np

from leafscope_training.engine.examples import Example
from leafscope_training.networks.encoder import GRID
from leafscope_training.networks.tissues import PATCH
from leafscope_training.segmentation.examples import random_window
from leafscope_training.segmentation.lighting import recolour
from leafscope_training.synthesis.effects import randomly_turned

_COLOUR_ONLY_CHANCE = 0.25


def varied_crop(rng: np.random.Generator, example: Example, side: int) -> Example:
    """Randomly crop, flip and recolour a tile, moving its tokens and labels with it."""
    (pixels, tokens), labels = example
    window = random_window(rng, labels, side, step=PATCH)
    patch_window = tuple(slice(each.start // PATCH, each.stop // PATCH) for each in window)
    planes = [pixels[window], tokens[1:].reshape(GRID, GRID, -1)[patch_window], labels[window]]
    pixels, patches, labels = randomly_turned(rng, *planes)
    tokens = np.vstack([tokens[:1], patches.reshape(-1, tokens.shape[1])])
    # To the encoder a new disease looks like nothing that it was trained with, so the network
    # must be able to go by colour alone.
    if rng.random() < _COLOUR_ONLY_CHANCE:
        tokens = np.zeros_like(tokens)
    return (recolour(rng, pixels, strength=0.5), tokens), labels
