"""The options of a severity measurement. The protos document each one for users."""

from dataclasses import dataclass

from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.pixels import Mask

_DPI_LIMITS = (10, 50_000)
_REFERENCE_LIMITS = (0.0001, 10_000)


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
        if self.dpi is not None and self.reference_cm2 is not None:
            raise InvalidInputError("give the dpi or a reference's area, not both")
        _check_range("the dpi", self.dpi, _DPI_LIMITS)
        _check_range("the reference's area in cm²", self.reference_cm2, _REFERENCE_LIMITS)
        if (box := self.region) and not (
            0 <= box.left < box.right < 2**31 and 0 <= box.top < box.bottom < 2**31
        ):
            raise InvalidInputError(
                f"the region {box.left},{box.top},{box.right},{box.bottom} is no box; give "
                "LEFT,TOP,RIGHT,BOTTOM in pixels from the top left, not a width and a height"
            )


def _check_range(name: str, value: float | None, limits: tuple[float, float]) -> None:
    if value is not None and not limits[0] <= value <= limits[1]:
        raise InvalidInputError(f"{name} is {value:g}; it must be from {limits[0]} to {limits[1]}")
