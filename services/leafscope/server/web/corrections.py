"""Serialises a taught segmenter correction for the browser: as text to send back, or a bundle."""

import base64
import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from leafscope.errors import InvalidInputError
from leafscope.models.bundle import Bundle
from leafscope.severity.correction import Correction
from leafscope.teaching.bundles import taught_bundle, taught_manifest

_NAME = "taught"
_WEIGHT = "<f4"


def correction_text(correction: Correction, base: Bundle) -> str:
    """Encode a correction's weights as text, with a checksum that ties them to the segmenter."""
    weights = base64.b64encode(correction.weights.astype(_WEIGHT).tobytes()).decode()
    return f"{_checksum(weights, base)}:{weights}"


def correction_in(text: str, base: Bundle) -> Correction:
    """Decode what `correction_text` wrote. A correction for another segmenter is refused."""
    checksum, _, weights = text.partition(":")
    if checksum != _checksum(weights, base):
        raise InvalidInputError(
            "what was taught does not fit the segmenter that this server now has; stop using it, "
            "or apply your strokes to all photos again",
            reason="STALE_CORRECTION",
        )
    return Correction(np.frombuffer(base64.b64decode(weights), _WEIGHT))


def bundle_zip(correction: Correction, base: Bundle, figures: dict[str, float]) -> bytes:
    """A ZIP file of the folder that `leafscope teach lesions --out taught` would write."""
    with TemporaryDirectory() as folder:
        out = Path(folder) / _NAME
        manifest = taught_manifest(base, out).model_copy(update={"figures": figures})
        with taught_bundle(base, manifest, out) as draft:
            correction.save(draft)
        return Path(shutil.make_archive(str(out), "zip", folder, _NAME)).read_bytes()


def _checksum(weights: str, base: Bundle) -> str:
    files = sorted(base.manifest.checksums.items())
    return hashlib.sha256(f"{files}{weights}".encode(errors="replace")).hexdigest()[:16]
