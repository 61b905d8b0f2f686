"""A decoded photo, from which any part can be cut at the resolution that it needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box, frame_of
from leafscope.imaging.pixels import WORKING_SIDE, Pixels, shrink_to


@dataclass(frozen=True)
class Photo:
    """An upright sRGB photo. Boxes are in pixels of its full size."""

    frame: Box
    """The whole photo."""
    overview: Pixels
    """The whole photo, at most `WORKING_SIDE` pixels a side."""
    cut: Callable[[Box, int], Pixels]
    """The pixels in a box, shrunk if need be so that the longer side is at most the given one. It
    may be up to a quarter shorter where that is quicker to decode. Threads may share it."""
    dpi: float | None = None
    """A scan's resolution, from its own tag. A camera's photo has none."""

    @classmethod
    def of(cls, pixels: Pixels, dpi: float | None = None) -> Self:
        """A photo whose pixels are all in memory."""
        return cls(
            frame_of(pixels.shape),
            shrink_to(pixels, WORKING_SIDE),
            lambda box, side: shrink_to(pixels[box.slices], side),
            dpi,
        )

    def area_in(self, region: Box | None) -> Box:
        """The part of the photo that lies in a caller's region or, with none, all of it."""
        area = region.within(self.frame) if region else self.frame
        if area.width <= 0 or area.height <= 0:
            raise InvalidInputError(
                f"the region lies outside the photo, which is {self.frame.width} x "
                f"{self.frame.height} pixels; give LEFT,TOP,RIGHT,BOTTOM in pixels",
                reason="REGION_OUTSIDE_PHOTO",
            )
        return area
