"""The options of a severity measurement. The protos document each one for users."""

from dataclasses import dataclass

from leafscope.domain.limits import check_region, check_scale
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask


@dataclass(frozen=True, kw_only=True)
class MeasureOptions:
    """Where to look for leaves, the photo's scale, and which extras to return."""

    region: Box | None = None
    dpi: float | None = None
    reference_cm2: float | None = None
    include_overlay: bool = False
    include_mask: bool = False
    include_lesions: bool = False
    marks: Mask | None = None
    """What a user painted over the whole photo on the web page. It overrules the segmenter."""

    def __post_init__(self) -> None:
        check_scale(self.dpi, self.reference_cm2)
        if box := self.region:
            check_region(box.left, box.top, box.right, box.bottom)
