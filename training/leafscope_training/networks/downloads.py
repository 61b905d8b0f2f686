"""Downloads pretrained weights at a pinned revision, and verifies their checksum.

A bundle stores only the weights that were trained. Exporting it puts the pretrained trunk back, so
that trunk must be the very one that it was calibrated with.
"""

import hashlib
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import snapshot_download
from huggingface_hub.errors import HfHubHTTPError

from leafscope.errors import SetupError

WEIGHTS = "model.safetensors"


class Pin(NamedTuple):
    """A commit of a Hugging Face repository, and the SHA-256 of its weights."""

    revision: str
    sha256: str


_TABLE = Path(__file__).with_name("pretrained.txt").read_text(encoding="utf-8")
PINS = {repository: Pin(*pin) for repository, *pin in map(str.split, _TABLE.splitlines())}
"""The pin of each trunk that a bundle can have. The Dockerfile downloads from the same table."""


def download(repository: str) -> Path:
    """Download a network, or find it in the local cache, and return its folder."""
    pin = PINS.get(repository)
    try:
        folder = Path(
            snapshot_download(
                repository,
                revision=pin.revision if pin else None,
                allow_patterns=["config.json", WEIGHTS],
            )
        )
        with (folder / WEIGHTS).open("rb") as file:
            sha256 = hashlib.file_digest(file, "sha256").hexdigest()
    except (OSError, ValueError, HfHubHTTPError) as error:
        raise SetupError(f"{repository} cannot be loaded from Hugging Face: {error}") from error
    if pin and sha256 != pin.sha256:
        raise SetupError(
            f"the weights of {repository} do not match their checksum; "
            f"delete {(folder / WEIGHTS).resolve()} to download them again"
        )
    return folder
