"""Reconciles a leaf's classification with its measured severity, so that they never contradict."""

from dataclasses import replace

from leafscope.domain.findings import Doubt, Finding, Outcome
from leafscope.domain.measurements import Severity
from leafscope.severity.grading import with_stages_merged

_BLEMISH_PERCENT = 10
"""Scars, glare and dirt explain marks on up to this much of a healthy leaf."""
# With these doubts the likeliest label is only the nearest one that the model happens to know.
_BEYOND_THE_MODEL = (Doubt.UNFAMILIAR, Doubt.UNKNOWN_DISEASE, Doubt.OTHER_CROP)


def why_not_measure(finding: Finding) -> str:
    """The reason not to measure a leaf, such as a virus that forms no lesions; or empty."""
    best = finding.predictions[0]
    if finding.outcome == Outcome.NO_LEAF:
        return "There is no leaf to measure."
    is_likely = best.probability >= 0.5 and finding.doubt not in _BEYOND_THE_MODEL
    if best.lesion_area_applies or (finding.doubt and not is_likely):
        return ""
    subject = "The likeliest condition" if finding.doubt else best.display_name
    return f"{subject} does not form lesions whose area Leafscope can measure."


def why_not_report(finding: Finding, severity: Severity) -> str:
    """The reason to withhold a severity (a diseased leaf with no lesion found); or empty."""
    if (finding.outcome == Outcome.DISEASED or finding.sure_diseased) and not (
        severity.measurement.lesions
    ):
        return "The leaf is diseased, but no lesion was found on it. Photograph the marks close up."
    return ""


def checked_against(finding: Finding, severity: Severity) -> Finding:
    """Change a healthy outcome to uncertain if much of the leaf measures as lesioned."""
    percent, stage = severity.measurement.percent, severity.grading.stage
    is_slight = percent < _BLEMISH_PERCENT and stage in ("healthy", "early")
    if finding.outcome != Outcome.HEALTHY or is_slight:
        return finding
    return replace(
        finding,
        outcome=Outcome.UNCERTAIN,
        doubt=Doubt.LESIONS_ON_HEALTHY,
        reason=(
            f"The leaf resembles a healthy one, yet {percent:.0f}% of it measures as lesioned. "
            "Check the overlay, and photograph the marks close up."
        ),
    )


def staged_for(outcome: Outcome, severity: Severity) -> Severity:
    """Make the stage agree with the outcome. The measured percentage is never changed."""
    grading = severity.grading
    if outcome == Outcome.DISEASED:
        grading = with_stages_merged(grading, ["healthy"], into="early")
    elif outcome == Outcome.HEALTHY:
        grading = with_stages_merged(grading, ["early", "middle", "late"], into="healthy")
    return Severity(severity.measurement, grading)
