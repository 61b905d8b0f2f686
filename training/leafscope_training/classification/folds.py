"""Assigns sources and diseases to cross-validation folds, each of which is held out in turn."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of
from leafscope.errors import SetupError
from leafscope_training.dataset.manifest import LabelledPhoto

_SHARE_OF_DISEASES = 2
"""One disease in this many is left out of some fold."""


@dataclass(frozen=True)
class Fold:
    """The sources and labels that one network is not trained on. Non-leaves are never left out."""

    sources: frozenset[str]
    labels: frozenset[str]

    def leaves_out(self, photo: LabelledPhoto) -> bool:
        return photo.label != NO_LEAF and (
            photo.source in self.sources or photo.label in self.labels
        )


def assign_folds(photos: Sequence[LabelledPhoto], count: int) -> list[Fold]:
    """Assign each source to a fold, so that sources with labels in common are kept apart.

    A label that two sources have is then tested on each by a network that knows only the other.
    Each fold also holds out some diseases entirely.
    """
    if not count:
        return []
    leaves = [photo for photo in photos if photo.label != NO_LEAF]
    sizes, labels_of = Counter(photo.source for photo in leaves), defaultdict(set)
    for photo in leaves:
        labels_of[photo.source].add(photo.label)
    dealt: list[list[str]] = [[] for _ in range(count)]

    def cost(source: str, others: list[str]) -> tuple[int, int]:
        shared = sum(len(labels_of[source] & labels_of[other]) for other in others)
        return shared, sum(sizes[other] for other in others)

    # Leaving out a dataset's only source would leave nothing to train on.
    for source, _ in sizes.most_common() if len(sizes) > 1 else ():
        min(dealt, key=partial(cost, source)).append(source)
    diseases = sorted({p.label for p in leaves if condition_of(p.label) != HEALTHY})
    folds = [
        Fold(frozenset(sources), frozenset(diseases[number :: count * _SHARE_OF_DISEASES]))
        for number, sources in enumerate(dealt)
    ]
    if any(len({p.label for p in leaves if not fold.leaves_out(p)}) < 2 for fold in folds):
        raise SetupError("a fold would leave under two labels to train on; remove `folds`")
    return folds
