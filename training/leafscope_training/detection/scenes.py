"""Picks the finder's training scenes, and sets the share of each kind."""

from collections.abc import Callable, Mapping

import numpy as np
from numpy.random import Generator

from leafscope_training.detection import clutter_scenes, photo_scenes, sheet_scenes
from leafscope_training.detection.canvas import Canvas
from leafscope_training.detection.sources import Sources

type Kind = Callable[[Generator, Sources], Canvas]
"""A function that makes a random scene of one kind."""

_PERCENT: dict[Kind, float] = {
    sheet_scenes.sheet: 18,
    photo_scenes.lab_photo: 14,
    sheet_scenes.zoom_window: 16,
    sheet_scenes.sheet_of_blades: 17,
    photo_scenes.non_leaf_photo: 7,
    sheet_scenes.sheet_without_leaves: 5,
    clutter_scenes.leaf_in_clutter: 6,
    sheet_scenes.collage: 4,
    photo_scenes.field_photo: 4,
    photo_scenes.close_up: 4,
    clutter_scenes.canopy: 3,
    sheet_scenes.drawing: 3,
}


def scene(rng: Generator, sources: Sources, index: int) -> Canvas:
    """Make a training scene of a random kind for the deep pass.

    Photos with true outlines are scarce, so every third scene is the next of those.
    """
    if index % 3 == 0:
        source = sources.outlined[index // 3 % len(sources.outlined)]
        return photo_scenes.outlined_photo(rng, source)
    return random_kind(rng, _PERCENT)(rng, sources)


def random_kind(rng: Generator, percent: Mapping[Kind, float]) -> Kind:
    """Pick a kind of scene, each as often as its share says."""
    shares = np.array(list(percent.values())) / sum(percent.values())
    return list(percent)[rng.choice(len(shares), p=shares)]
