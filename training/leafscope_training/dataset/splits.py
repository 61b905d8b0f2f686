"""Splits photos into train, val and test, keeping all photos of one leaf together."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from leafscope_training.dataset.manifest import SPLITS, LabelledPhoto

LEAST_VAL_PHOTOS = 5
"""A label with fewer is never answered with."""
_SHARES = {"train": 0.7, "val": 0.15, "test": 0.15}


def group_by_leaf(
    photos: Sequence[LabelledPhoto], copies: Iterable[tuple[int, int]]
) -> list[list[LabelledPhoto]]:
    """Group the photos that show the same leaf: those that share a `group`, and copies."""
    leaves = DisjointSet(range(len(photos)))
    firsts: dict[str, int] = {}
    named = [(i, firsts.setdefault(p.group, i)) for i, p in enumerate(photos) if p.group]
    for pair in (*named, *copies):
        leaves.merge(*pair)
    return [[photos[index] for index in leaf] for leaf in sorted(map(sorted, leaves.subsets()))]


def split(
    leaves: list[list[LabelledPhoto]], seed: int, settled: Container[Path] = ()
) -> list[LabelledPhoto]:
    """Assign each leaf's photos to train, val or test, in about 70/15/15 for each label.

    Splits that were given are kept. If one leaf's photos were given different ones, train wins over
    val, and val over test. If no photo was given val or test, that split is filled from train, but
    never with a photo that an earlier manifest `settled` there.
    """
    given = {photo.split for leaf in leaves for photo in leaf}
    missing = [name for name in SPLITS if name == "train" or name not in given]
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    result = []
    for number in np.random.default_rng(seed).permutation(len(leaves)):
        leaf = leaves[number]
        count = counts[leaf[0].label]
        own = min({photo.split for photo in leaf} - {""}, key=SPLITS.index, default="")
        choices = {"": SPLITS, "train": missing}.get(own, [own])
        if own and any(photo.path in settled for photo in leaf):
            choices = [own]
        chosen = min(choices, key=lambda name: count[name] / _SHARES[name])
        count[chosen] += len(leaf)
        result += [replace(photo, split=chosen, group=f"leaf-{number}") for photo in leaf]
    return sorted(result, key=lambda photo: photo.path)
