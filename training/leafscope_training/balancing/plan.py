"""Which photos to make, from which sources. The same dataset and seed give the same plan."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from leafscope.labels import snake_case
from leafscope_training.dataset.manifest import Photo, digest

_MOST_IN_AN_ORDER = 16


@dataclass(frozen=True)
class Order:
    """One request to the augmentation service."""

    label: str
    method: str
    count: int
    seed: int
    source: Photo | None
    styles: tuple[Path, ...] = ()

    def photos(self, folder: Path, settings: str) -> list[Photo]:
        """Named by all that shapes them, so that a resumed run reuses only the very same ones."""
        inputs = [self.source.path, *self.styles] if self.source else []
        shape = (
            f"{self.label} {self.count} {self.seed} {settings} {digest(('', p) for p in inputs)}"
        )
        stem = f"{self.method}-{hashlib.sha256(shape.encode()).hexdigest()[:16]}"
        folder = folder.joinpath(*map(snake_case, self.label.split("/")))
        like = self.source or Photo(Path(), self.label)
        return [
            Photo(
                folder / f"{stem}-{index}.jpg",
                self.label,
                "train",
                like.setting,
                like.source,
                like.group,
                synthetic=self.method,
                made_from=self.source.path if self.source else None,
            )
            for index in range(self.count)
        ]


def orders(method: str, count: int, sources: Sequence[Photo], seed: int) -> Iterator[Order]:
    """Orders for `count` photos of the sources' label, which draw on all of them evenly."""
    label = sources[0].label
    rng = np.random.default_rng([seed, zlib.crc32(f"{label} {method}".encode())])
    shuffled = [sources[index] for index in rng.permutation(len(sources))]
    used = [None] if method == "dcgan" else shuffled
    for place, source in enumerate(used):
        own = len(range(place, count, len(used)))
        for done in range(0, own, _MOST_IN_AN_ORDER):
            size = min(_MOST_IN_AN_ORDER, own - done)
            styles = _styles(rng, source, shuffled, size) if source and method == "style" else ()
            yield Order(label, method, size, int(rng.integers(2**32)), source, styles)


def _styles(
    rng: np.random.Generator, source: Photo, classmates: list[Photo], count: int
) -> tuple[Path, ...]:
    others = [each for each in classmates if each is not source]
    alike = [each for each in others if each.setting == source.setting] or others
    return tuple(alike[index].path for index in rng.integers(len(alike), size=count))
