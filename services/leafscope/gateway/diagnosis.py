"""Diagnoses a photo: finds its leaves, classifies and measures each, and sums them up."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from leafscope.domain.diagnoses import Diagnosis
from leafscope.domain.findings import ClassifyOptions, Doubt, Finding, Occlusion, Outcome
from leafscope.domain.leaves import Scene
from leafscope.domain.measurements import MeasuredPhoto
from leafscope.domain.options import MeasureOptions
from leafscope.errors import LeafscopeError, OverloadedError, UnavailableError
from leafscope.execution.parallel import map_with_help
from leafscope.gateway import agreement, summary
from leafscope.gateway.backends import ClassificationBackend, SeverityBackend
from leafscope.gateway.measuring import GradedLeaf, LeafMeasurer, unmeasured
from leafscope.imaging.boxes import Box
from leafscope.imaging.photo import Photo
from leafscope.leaves.cutting import CutLeaf, SearchedPhoto
from leafscope.models.litert import reusing_first_encoding

_OUTAGES = (UnavailableError, OverloadedError)


@dataclass(frozen=True)
class _DiagnosedLeaf:
    finding: Finding
    graded: GradedLeaf
    severity_failed: bool = False


class Pipeline:
    """Runs a photo through the classification and severity services.

    The severity service is the one that finds leaves, so without it a photo is classified whole.
    """

    def __init__(
        self, classification: ClassificationBackend, severity: SeverityBackend | None
    ) -> None:
        self._classification, self._severity = classification, severity

    @reusing_first_encoding()
    def classify(
        self, photo: Photo, options: ClassifyOptions, region: Box | None = None
    ) -> Finding:
        """Classify each leaf, and sum them up."""
        searched, _ = self._search(photo, region)
        if not searched.numbers:
            return self._classification.classify(searched.specimen(), options)
        findings = map_with_help(
            lambda number: self._classify_leaf(searched, searched.cut(number), options),
            searched.numbers,
        )
        return summary.summed_up(findings)

    @reusing_first_encoding()
    def explain(
        self, photo: Photo, options: ClassifyOptions, method: str = ""
    ) -> tuple[Finding, Occlusion]:
        """Classify, and draw a saliency map of the leaf whose result is reported as the photo's."""
        searched, _ = self._search(photo, None)
        cuts = [searched.cut(number) for number in searched.numbers]
        if len(cuts) < 2:
            return self._classification.explain(searched.specimen(*cuts), options, method)
        findings = map_with_help(lambda cut: self._classify_leaf(searched, cut, options), cuts)
        leading = searched.specimen(cuts[summary.leading_leaf(findings)])
        _, occlusion = self._classification.explain(leading, options, method)
        return summary.summed_up(findings), occlusion

    @reusing_first_encoding()
    def diagnose(
        self, photo: Photo, classifying: ClassifyOptions, measuring: MeasureOptions
    ) -> Diagnosis:
        """Classify and measure each leaf, and grade it by the rule for its disease."""
        searched, outage = self._search(photo, measuring.region, bool(measuring.reference_cm2))
        if outage or self._severity is None:
            finding = self._classification.classify(searched.specimen(), classifying)
            return Diagnosis(finding, (), MeasuredPhoto(reason=_missing(outage)), bool(outage))
        measurer = LeafMeasurer(searched, self._severity, measuring)
        if not searched.numbers:
            finding = self._classification.classify(searched.specimen(), classifying)
            return Diagnosis(finding, (), measurer.summed_up([]))

        def diagnose_leaf(number: int) -> _DiagnosedLeaf:
            cut = searched.cut(number)
            finding = self._classify_leaf(searched, cut, classifying)
            return _measured(cut, finding, measurer, classifying.crop)

        return _summed_up(map_with_help(diagnose_leaf, searched.numbers), measurer)

    def diagnose_plant(self, photos: Sequence[Diagnosis], options: ClassifyOptions) -> Finding:
        """Draw one conclusion from the diagnoses of several photos of one plant."""
        plant = self._classification.combine([each.finding for each in photos], options)
        suspects = [
            each.finding.outcome == Outcome.DISEASED
            or each.finding.sure_diseased
            or each.finding.doubt == Doubt.LESIONS_ON_HEALTHY
            for each in photos
        ]
        if plant.outcome != Outcome.HEALTHY or not any(suspects):
            return plant
        return replace(
            plant,
            outcome=Outcome.UNCERTAIN,
            doubt=Doubt.PHOTOS_DISAGREE,
            reason="The plant looks mostly healthy, but not in every photo. Check each one.",
        )

    def _search(
        self, photo: Photo, region: Box | None, references: bool = False
    ) -> tuple[SearchedPhoto, LeafscopeError | None]:
        """Find the leaves. If the severity service is down, return none, with its error."""
        outage = None
        if self._severity is not None:
            find = partial(self._severity.find_leaves, references=references)
            try:
                return SearchedPhoto.search(photo, find, region), None
            except _OUTAGES as error:
                outage = error
        return SearchedPhoto.search(photo, lambda _: Scene(), region), outage

    def _classify_leaf(
        self, searched: SearchedPhoto, cut: CutLeaf, options: ClassifyOptions
    ) -> Finding:
        finding = self._classification.classify(searched.specimen(cut), options)
        return summary.among_other_leaves(finding) if searched.numbers[1:] else finding


def _measured(cut: CutLeaf, finding: Finding, measurer: LeafMeasurer, crop: str) -> _DiagnosedLeaf:
    if reason := agreement.why_not_measure(finding):
        return _DiagnosedLeaf(finding, unmeasured(cut, reason))
    try:
        graded = measurer.measure(cut, crop if finding.doubt else finding.predictions[0].label)
    except _OUTAGES as error:
        return _DiagnosedLeaf(finding, unmeasured(cut, _missing(error)), severity_failed=True)
    if (severity := graded.measured.severity) is None:
        return _DiagnosedLeaf(finding, graded)
    if reason := agreement.why_not_report(finding, severity):
        return _DiagnosedLeaf(finding, unmeasured(cut, reason))
    finding = agreement.checked_against(finding, severity)
    measured = replace(graded.measured, severity=agreement.staged_for(finding.outcome, severity))
    return _DiagnosedLeaf(finding, GradedLeaf(measured, graded.rule))


def _summed_up(leaves: list[_DiagnosedLeaf], measurer: LeafMeasurer) -> Diagnosis:
    findings = tuple(each.finding for each in leaves)
    finding, leading = summary.summed_up(findings), summary.leading_leaf(findings)
    if finding.outcome == Outcome.NO_LEAF:
        return Diagnosis(finding, (), MeasuredPhoto(reason=leaves[0].graded.measured.reason))
    measured = measurer.summed_up([each.graded for each in leaves], leading)
    diseased = [each.graded.measured for each in leaves if each.finding.outcome == Outcome.DISEASED]
    if diseased and not any(each.severity for each in diseased):
        # The other leaves' total would read as a diseased photo with next to no disease.
        measured = replace(measured, severity=None, reason=diseased[0].reason, mask_png=None)
    elif measured.severity:
        measured = replace(
            measured, severity=agreement.staged_for(finding.outcome, measured.severity)
        )
    return Diagnosis(finding, findings, measured, any(each.severity_failed for each in leaves))


def _missing(outage: LeafscopeError | None) -> str:
    return f"Severity is missing: {outage}. Try again." if outage else "Severity was not asked for."
