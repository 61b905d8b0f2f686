"""The tissue classes that the segmenter assigns to pixels, and its result for one leaf."""

from dataclasses import dataclass
from enum import IntEnum

from leafscope.imaging.pixels import Mask


class Tissue(IntEnum):
    """The classes of a tissue mask. Every class from `DEAD` up counts as lesion."""

    BACKGROUND = 0
    """Not this leaf's blade: the surface under it, other leaves, the stalk and clean holes."""
    HEALTHY = 1
    DEAD = 2
    """Necrotic tissue and pustules."""
    YELLOW = 3
    """Chlorotic tissue, such as a halo."""
    COVERED = 4
    """White, powdery or downy growth."""


@dataclass(frozen=True)
class Segmentation:
    """One leaf's tissue mask, with a prediction interval for its severity."""

    tissues: Mask
    """A `Tissue` for each pixel of the leaf's cut-out."""
    interval: tuple[float, float] | None = None
    """The percentages between which the true severity probably lies, if the model can tell."""
