"""Reads a scan's resolution from its tags, where they can be trusted.

Nearly every image file states a resolution, but only a scanner's says how large the leaves are. A
wrong area is worse than none, so any sign of a camera, a screen or a resize discards the tag.
"""

import math
import re

from PIL.ExifTags import IFD
from PIL.ExifTags import Base as Tag
from PIL.Image import Image

_LEAST_DPI, _MOST_DPI = 100, 12_800
# Screens state 72 or 96 times their zoom, and cameras and raw converters these two.
_CONVENTIONAL_DPI = {*range(120, 289, 24), 180, 350}
_WIDEST_SCANNER_INCHES = 13  # A little over A3.
_EXPOSURE_TAGS = {
    Tag.ExposureTime,
    Tag.FNumber,
    Tag.FocalLength,
    Tag.ISOSpeedRatings,
    Tag.LensModel,
}
# Scanners write their make and model where cameras do.
_SCANNER = re.compile(
    r"scan|epson|plustek|mustek|microtek|avision|brother|xerox|kyocera|lexmark|fujitsu|pfu"
    r"|pixma|jet\b|envy|series",
    re.IGNORECASE,
)
_CAMERA_OR_SCREEN = re.compile(
    r"screenshot|exif:(ExposureTime|FNumber|FocalLength)|crs:RawFileName", re.IGNORECASE
)


def scan_dpi(image: Image) -> float | None:
    """The pixels to an inch of a scan at its full size, or None for any other picture.

    Where the two directions differ, this is their geometric mean, which gives the right areas.
    """
    try:
        across, down = (round(float(each), 1) for each in image.info["dpi"])
        is_scan = (
            all(_LEAST_DPI <= each <= _MOST_DPI for each in (across, down))
            and not {round(across), round(down)} & _CONVENTIONAL_DPI
            and min(image.width / across, image.height / down) <= _WIDEST_SCANNER_INCHES
            and not _has_other_origin(image)
        )
    except KeyError, TypeError, ValueError, SyntaxError:  # The tags are absent or damaged.
        return None
    return math.sqrt(across * down) if is_scan else None


def _has_other_origin(image: Image) -> bool:
    """Whether the metadata tells of a camera, a screenshot, or a size that has since changed."""
    exif = image.getexif()
    tags = {**exif, **exif.get_ifd(IFD.Exif)}
    device = f"{tags.get(Tag.Make, '')} {tags.get(Tag.Model, '')}".strip(" \0")
    notes = (tags.get(Tag.UserComment), image.info.get("xmp"), image.info.get("Software"))
    first_size = {tags.get(Tag.ExifImageWidth), tags.get(Tag.ExifImageHeight)} - {None, 0}
    return bool(
        _EXPOSURE_TAGS & tags.keys()
        or (device and not _SCANNER.search(device))
        or _CAMERA_OR_SCREEN.search(str(notes))
        or (first_size and first_size != set(image.size))
    )
