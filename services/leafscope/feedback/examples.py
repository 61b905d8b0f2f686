"""Turns a caller's photo and label into a training example that is safe to keep."""

import hashlib
from dataclasses import dataclass, field
from typing import Self

from leafscope.domain.labels import NO_LEAF, crop_of, label_named
from leafscope.errors import InvalidInputError
from leafscope.imaging.boxes import Box
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.photo import Photo

LONGEST_SIDE = 2048
_MOST_LABEL_BYTES = 100
_ID_BYTES = 12


@dataclass(frozen=True)
class FeedbackPhoto:
    """A labelled photo. Its JPEG is made from the pixels alone, so it has no location or date."""

    label: str
    content: bytes = field(repr=False)

    @classmethod
    def of(cls, photo: Photo, label: str, region: Box | None = None) -> Self:
        """The photo, or its part in `region`, under the label that the caller's text names."""
        return cls(_checked(label), jpeg(photo.cut(photo.area_in(region), LONGEST_SIDE)))

    @property
    def id(self) -> str:
        """A digest of the photo, so that sending it twice keeps it once."""
        return hashlib.blake2b(self.content, digest_size=_ID_BYTES).hexdigest()

    @property
    def path(self) -> str:
        """Where it is filed: `CROP___CONDITION/ID.jpg`.

        With a folder for each part, a condition such as `test` or `leaf` would not be read as one.
        """
        return f"{self.label.replace('/', '___')}/{self.id}.jpg"


def _checked(text: str) -> str:
    label = label_named(text) if len(text) <= _MOST_LABEL_BYTES else ""
    if not (label == NO_LEAF or crop_of(label)) or len(label.encode()) > _MOST_LABEL_BYTES:
        raise InvalidInputError(
            f"{text[:50]!r} is no label; give CROP/CONDITION in up to {_MOST_LABEL_BYTES} bytes, "
            f"such as chilli/leaf_curl or chilli/healthy, or {NO_LEAF}",
            reason="BAD_LABEL",
        )
    return label
