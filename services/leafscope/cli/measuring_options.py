"""Parses and checks the region and scale options of `diagnose` and `severity`."""

from typing import Any

from leafscope.cli.batch import Outputs
from leafscope.domain.options import MeasureOptions
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box


def measuring_options(
    region: str, dpi: float | None, reference_cm2: float | None, outputs: Outputs
) -> dict[str, Any]:
    """Turn the command's measuring options into the client's keyword arguments.

    A mistake is raised here, once, and not as an error for every photo.
    """
    sides = _sides(region) if region else None
    # The client would make the same checks, but as a refusal of each photo.
    MeasureOptions(region=Box(*sides) if sides else None, dpi=dpi, reference_cm2=reference_cm2)
    return {
        "region": sides,
        "dpi": dpi,
        "reference_cm2": reference_cm2,
        "include_lesions": bool(outputs.lesions_csv),
        "include_overlay": bool(outputs.overlay),
        "include_mask": bool(outputs.masks),
    }


def _sides(region: str) -> tuple[int, int, int, int]:
    try:
        left, top, right, bottom = map(int, region.split(","))
    except ValueError as error:
        raise InvalidInputError(
            f"--region is {region!r}; give LEFT,TOP,RIGHT,BOTTOM in whole pixels, as in 0,0,800,600"
        ) from error
    return left, top, right, bottom
