"""Holds a classifier's outputs for a labelled photo, and what was new to it in that photo."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum

from leafscope.classification.decision import Decision, PassOutput, cascade, decide
from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.models.manifest import Label, Pass


class Novelty(Enum):
    """What a photo has that the classifier's training photos did not."""

    NOTHING = "known source"
    SOURCE = "new source"
    DISEASE = "untaught diseases"
    HEALTH = "untaught healthy leaves"
    CROP = "other crops"
    NON_LEAF = "non-leaves"


def novelty_of(label: str, taught: Collection[str]) -> Novelty:
    """How new a photo's label is to a classifier that was taught the given ones."""
    if label in taught:
        return Novelty.NOTHING
    if label == NO_LEAF:
        return Novelty.NON_LEAF
    if crop_of(label) not in map(crop_of, taught):
        return Novelty.CROP
    return Novelty.HEALTH if condition_of(label) == HEALTHY else Novelty.DISEASE


@dataclass(frozen=True)
class ScoredPhoto:
    """A photo's true label, with each pass's output for it."""

    pass_outputs: list[PassOutput]
    label: str
    novelty: Novelty = Novelty.NOTHING
    shows_a_leaf: bool = True

    @property
    def is_taught(self) -> bool:
        return self.novelty in (Novelty.NOTHING, Novelty.SOURCE)

    def replay(self, passes: Sequence[Pass], labels: Sequence[Label]) -> Decision:
        """Decide from the stored outputs as the service would, without running any network."""
        return decide(*cascade(passes, self.pass_outputs, self.shows_a_leaf), labels)
