"""Plans which synthetic photos to make, and from which sources. A seed fixes the plan."""

import hashlib
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from leafscope.client import Client
from leafscope.domain.labels import snake_case
from leafscope.errors import InvalidInputError, SetupError
from leafscope_training.balancing.mix import divide
from leafscope_training.dataset.manifest import LabelledPhoto, digest

_MOST_IN_AN_ORDER = 16


@dataclass(frozen=True)
class Order:
    """One request to the augmentation service: `count` photos of a label, by one method."""

    label: str
    method: str
    count: int
    seed: int
    source: LabelledPhoto | None
    styles: tuple[Path, ...] = ()

    def photos(self, folder: Path, settings: str) -> list[LabelledPhoto]:
        """Make the manifest rows of the order's photos.

        File names hash every input, so a resumed run reuses only photos that it would make
        identically.
        """
        inputs = [self.source.path, *self.styles] if self.source else []
        shape = (
            f"{self.label} {self.count} {self.seed} {settings} {digest(('', p) for p in inputs)}"
        )
        stem = f"{self.method}-{hashlib.sha256(shape.encode()).hexdigest()[:16]}"
        folder = folder.joinpath(*map(snake_case, self.label.split("/")))
        like = self.source or LabelledPhoto(Path(), self.label)
        return [
            LabelledPhoto(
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


def plan(
    photos: list[LabelledPhoto],
    per_class: int,
    mix: dict[str, float],
    seed: int,
    client: Client,
    say: Callable[[str], None],
) -> list[tuple[Order, str]]:
    """Plan the orders that fill each class to `per_class` photos.

    Each comes with a fingerprint of the generator, which is empty unless the method is dcgan.
    """
    present, sources = Counter(p.label for p in photos if p.split == "train"), defaultdict(list)
    for photo in photos:
        if photo.is_source and present[photo.label] < per_class:
            sources[photo.label].append(photo)

    @cache
    def style_fault() -> str:
        try:
            next(client.augment(next(iter(sources.values()))[0].path, method="style", steps=1))
        except SetupError as error:
            return str(error)
        return ""

    planned, passed_on = [], defaultdict(list)
    for label, own in sorted(sources.items()):
        counts = Counter(divide(per_class - present[label], mix))
        generator = _generator_for(label, client) if counts["dcgan"] else ""
        faults = {
            "dcgan": not generator and "the generator does not draw them",
            "style": counts["style"]
            and ("one photo has no classmate" if len(own) < 2 else style_fault()),
        }
        for method, fault in faults.items():
            if fault and counts[method]:
                passed_on[method, fault].append(label)
                counts["basic"] += counts.pop(method)
        for method, count in sorted(counts.items()):
            planned += [
                (o, generator * (method == "dcgan")) for o in orders(method, count, own, seed)
            ]
    for (method, fault), labels in passed_on.items():
        say(
            f"basic takes {method}'s share of {len(labels)} labels, as {fault}: {', '.join(labels)}"
        )
    return planned


def _generator_for(label: str, client: Client) -> str:
    try:
        return hashlib.sha256(next(client.augment(method="dcgan", label=label)).jpeg).hexdigest()
    except InvalidInputError:
        return ""


def orders(method: str, count: int, sources: Sequence[LabelledPhoto], seed: int) -> Iterator[Order]:
    """Split `count` photos of one label into orders that use all the source photos evenly."""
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
    rng: np.random.Generator, source: LabelledPhoto, classmates: list[LabelledPhoto], count: int
) -> tuple[Path, ...]:
    others = [each for each in classmates if each is not source]
    alike = [each for each in others if each.setting == source.setting] or others
    return tuple(alike[index].path for index in rng.integers(len(alike), size=count))
