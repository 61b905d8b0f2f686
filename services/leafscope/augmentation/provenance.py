"""Records how a synthetic photo was made in its JPEG comment, and reads that record back."""

import hashlib
import io
from pathlib import Path

from google.protobuf.json_format import Parse, ParseError
from PIL import Image

from leafscope.imaging import Pixels
from leafscope.messages.results import as_json
from leafscope.v1.augmentation_pb2 import Provenance

_MARK = b"leafscope-synthetic/1 "
_QUALITY = 95


def fingerprint(pixels: Pixels) -> str:
    """Hash a photo's decoded pixels, to identify it whatever its file is called."""
    return hashlib.sha256(pixels.tobytes()).hexdigest()[:16]


def marked_jpeg(pixels: Pixels, provenance: Provenance) -> bytes:
    """Encode a photo as a JPEG, with its provenance in the comment."""
    comment = _MARK + as_json(provenance, sort_keys=True).encode()
    # Colour is kept at full resolution: in a small photo, a lesion is a few coloured pixels.
    options = {"quality": _QUALITY, "subsampling": 0, "comment": comment}
    Image.fromarray(pixels).save(file := io.BytesIO(), "JPEG", **options)
    return file.getvalue()


def provenance_of(path: Path) -> Provenance | None:
    """Read the provenance from a file, or return None if augmentation did not make it."""
    try:
        with Image.open(path, formats=["JPEG"]) as image:
            before, mark, text = image.info.get("comment", b"").partition(_MARK)
        return None if before or not mark else Parse(text, Provenance(), True)
    except OSError, ValueError, ParseError, Image.DecompressionBombError:
        return None
