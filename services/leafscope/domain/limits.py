"""The limits on a request's options, which the client and the server both check."""

from leafscope.errors import InvalidInputError

MOST_PHOTOS_OF_A_PLANT = 10
_DPI_LIMITS = (10, 50_000)
_REFERENCE_LIMITS = (0.0001, 10_000)


def check_photo_count(count: int) -> None:
    """Refuse too few or too many photos for one plant."""
    if not 1 <= count <= MOST_PHOTOS_OF_A_PLANT:
        raise InvalidInputError(
            f"one plant takes from 1 to {MOST_PHOTOS_OF_A_PLANT} photos, not {count}"
        )


def check_scale(dpi: float | None, reference_cm2: float | None) -> None:
    """Refuse a scale that is out of range, or is given in both ways."""
    if dpi is not None and reference_cm2 is not None:
        raise InvalidInputError("give the dpi or a reference's area, not both")
    _check_range("the dpi", dpi, _DPI_LIMITS)
    _check_range("the reference's area in cm²", reference_cm2, _REFERENCE_LIMITS)


def check_region(left: int, top: int, right: int, bottom: int) -> None:
    """Refuse a region that is empty or has a negative edge."""
    if not (0 <= left < right < 2**31 and 0 <= top < bottom < 2**31):
        raise InvalidInputError(
            f"the region {left},{top},{right},{bottom} is no box; give "
            "LEFT,TOP,RIGHT,BOTTOM in pixels from the top left, not a width and a height"
        )


def _check_range(name: str, value: float | None, limits: tuple[float, float]) -> None:
    if value is not None and not limits[0] <= value <= limits[1]:
        raise InvalidInputError(f"{name} is {value:g}; it must be from {limits[0]} to {limits[1]}")
