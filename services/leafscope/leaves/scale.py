"""Works out how much real area a pixel of a photo covers."""

from statistics import fmean

from leafscope.domain.options import MeasureOptions
from leafscope.errors import InvalidInputError
from leafscope.leaves.cutting import SearchedPhoto

_CM_PER_INCH = 2.54
# Squares that differ by less than this are copies of one reference.
_SAME_AREA_RATIO = 1.1


def cm2_per_pixel(searched: SearchedPhoto, options: MeasureOptions) -> float | None:
    """Work out the real area of one pixel, or return None if the photo has no scale.

    A reference square comes first, then the given dpi, and then the dpi recorded in a scan.
    """
    if options.reference_cm2:
        return options.reference_cm2 / _reference_area(searched)
    return cm2_at(options.dpi or searched.photo.dpi)


def cm2_at(dpi: float | None) -> float | None:
    """The area of one pixel at a resolution, if there is one."""
    return (_CM_PER_INCH / dpi) ** 2 if dpi else None


def _reference_area(searched: SearchedPhoto) -> float:
    """The reference square's area in pixels of the photo at its full size."""
    areas = searched.scene.square_areas
    if not areas:
        raise InvalidInputError(
            "no reference square was found; lay one solid square apart from the leaves, on a "
            "plain background and inside any region that you give, or give the dpi instead",
            reason="NO_REFERENCE",
        )
    if max(areas) > _SAME_AREA_RATIO * min(areas):
        raise InvalidInputError(
            f"{len(areas)} squares of different sizes could be the reference; give a region that "
            "holds only one",
            reason="AMBIGUOUS_REFERENCE",
        )
    height, width = searched.picture.shape[:2]
    return fmean(areas) * searched.area.width * searched.area.height / int(width * height)
