"""Where the models and services are, and how a server listens.

Each field is filled from the option of `leafscope serve` that has its name.
"""

from dataclasses import dataclass
from pathlib import Path

PORTS = {
    "gateway": 50051,
    "classification": 50052,
    "severity": 50053,
    "augmentation": 50054,
    "http": 50080,
}
DRAIN_SECONDS = 20


@dataclass(frozen=True, kw_only=True)
class Backends:
    """Which models to load, and which services to call. One with no address runs here."""

    finder: Path | None = None
    classifier: Path | None = None
    segmenter: Path | None = None
    rules: Path | None = None
    generator: Path | None = None
    style_network: str = "vgg16"
    tfserving: str | None = None
    tfserving_model: str = "leafscope"
    classification_server: str | None = None
    severity_server: str | None = None
    augmentation_server: str | None = None
    backend_tls: Path | None = None
    feedback: str | None = None
    """The folder or bucket for feedback. With none, feedback is refused."""
    feedback_quota_mb: int = 1000
    find_leaves: bool = True
    """False in a stand-alone classification service, which classifies each photo whole."""

    def runs_here(self, service: str) -> bool:
        """Whether a service's models run in this process, and not in another server."""
        is_served = service == "classification" and self.tfserving
        return not (getattr(self, f"{service}_server") or is_served)


@dataclass(frozen=True, kw_only=True)
class Listening:
    """A server's ports, its limits, and who may call it."""

    host: str
    port: int
    http_port: int
    metrics_port: int | None
    processes: int
    queue: int
    max_upload_mb: int
    upload_timeout: float
    api_keys: Path | None
    tls: Path | None
    mutual_tls: bool
