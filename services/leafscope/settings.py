"""Where the models and services are."""

from dataclasses import dataclass
from pathlib import Path

PORTS = {"gateway": 50051, "classification": 50052, "severity": 50053, "http": 50080}


@dataclass(frozen=True)
class Backends:
    """A service with an address is called there; any other runs in this process."""

    classifier: Path | None = None
    segmenter: Path | None = None
    rules: Path | None = None
    classification_server: str | None = None
    severity_server: str | None = None
