"""The result of diagnosing a photo: its classification together with its measured severity."""

from dataclasses import dataclass

from leafscope.domain.findings import Finding
from leafscope.domain.measurements import MeasuredPhoto


@dataclass(frozen=True)
class Diagnosis:
    """The classification and severity of a photo, and of each of its leaves."""

    finding: Finding
    """It sums up the leaves' findings."""
    leaf_findings: tuple[Finding, ...]
    """One for each of `measured.leaves`."""
    measured: MeasuredPhoto
    severity_failed: bool = False
    """The severity service was down or overloaded, so trying again may give more."""
