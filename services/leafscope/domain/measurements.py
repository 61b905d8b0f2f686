"""Measured lesion areas and their grades. The protos document each field for users."""

from collections.abc import Mapping
from dataclasses import dataclass

from leafscope.domain.leaves import Placement
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask

_DIGITS = 3


@dataclass(frozen=True)
class Lesion:
    """One lesion. Its box and area are in pixels of the photo at full size."""

    box: Box
    area: float


@dataclass(frozen=True, kw_only=True)
class Measurement:
    """The areas of one leaf, or of several together, in pixels of the photo at full size."""

    photo_area: float
    leaf_area: float
    dead_area: float = 0
    yellow_area: float = 0
    covered_area: float = 0
    lesions: tuple[Lesion, ...] = ()
    """The largest first."""
    interval: tuple[float, float] | None = None
    """The percentages between which the true severity probably lies."""
    cm2_per_pixel: float | None = None
    method: str = ""
    model: str = ""

    @property
    def lesion_area(self) -> float:
        """The area of dead, yellow and covered tissue together."""
        return self.dead_area + self.yellow_area + self.covered_area

    @property
    def percent(self) -> float:
        """The severity: lesion area over leaf area."""
        return self.percent_of_leaf(self.lesion_area)

    def percent_of_leaf(self, area: float) -> float:
        """Express an area as a percentage of the leaf's."""
        return round(100 * area / self.leaf_area, _DIGITS)


@dataclass(frozen=True)
class Grading:
    """The stage and grade that a grading rule assigns to a severity percentage."""

    stage: str
    memberships: Mapping[str, float]
    """How far the percentage belongs to each stage. They sum to one."""
    grade: str
    rule: str


@dataclass(frozen=True)
class Severity:
    """A measurement and its grading."""

    measurement: Measurement
    grading: Grading


@dataclass(frozen=True)
class MeasuredLeaf:
    """One leaf of a photo, with its severity or the reason that it has none."""

    placement: Placement
    tissues: Mask
    """A `Tissue` for each pixel of its cut-out. A leaf with no severity is all healthy."""
    severity: Severity | None = None
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class MeasuredPhoto:
    """Every leaf of a photo, and the severity of those that were measured, taken together."""

    leaves: tuple[MeasuredLeaf, ...] = ()
    severity: Severity | None = None
    reason: str = ""
    overlay_jpeg: bytes | None = None
    mask_png: bytes | None = None
