"""Turns the outputs of a classifier's passes into the `Finding` that a caller gets."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

from leafscope.classification import advice, plants
from leafscope.classification.decision import Decision, Evidence, PassOutput, cascade, decide
from leafscope.classification.drift import drift_ranks
from leafscope.classification.hints import crop_among
from leafscope.domain.findings import ClassifyOptions, Doubt, Finding, Outcome, Prediction
from leafscope.domain.leaves import Specimen
from leafscope.models.manifest import Label, Manifest

_DEFAULT_PREDICTIONS = 3


def finding_from(
    manifest: Manifest,
    specimen: Specimen,
    pass_outputs: Iterable[PassOutput],
    options: ClassifyOptions,
) -> Finding:
    """Decide on a specimen from its passes' outputs, and abstain if the photo is poor.

    `pass_outputs` may be lazy: it is read only until one pass is confident enough.
    """
    crop = hinted_crop(manifest, options)
    networks = manifest.passes[:1] if options.fast else manifest.passes
    evidence, calibration = cascade(
        networks, islice(pass_outputs, len(networks)), specimen.leaf is not None
    )
    decision = decide(evidence, calibration, manifest.labels, crop)
    finding = finding_of(manifest, decision, evidence, len(calibration.weights), specimen, options)
    if not (flaw := advice.flaw_in(specimen)):
        return finding
    return replace(
        finding,
        outcome=Outcome.NO_LEAF if decision.doubt == Doubt.NO_LEAF else Outcome.UNCERTAIN,
        doubt=Doubt.POOR_PHOTO,
        reason=flaw,
        sure_crop="",
        sure_diseased=False,
    )


def hinted_crop(manifest: Manifest, options: ClassifyOptions) -> str:
    """The model's name for the crop that the caller named, if any."""
    return options.crop and crop_among(options.crop, (each.label for each in manifest.labels))


def finding_of(
    manifest: Manifest,
    decision: Decision,
    evidence: Evidence,
    depth: int,
    specimen: Specimen | None,
    options: ClassifyOptions,
) -> Finding:
    """Convert a decision that took `depth` passes to a `Finding`. A plant has no `specimen`."""
    if decision.doubt:
        outcome = Outcome.NO_LEAF if decision.doubt == Doubt.NO_LEAF else Outcome.UNCERTAIN
    else:
        outcome = Outcome.DISEASED if decision.sure_diseased else Outcome.HEALTHY
    best = decision.ranking[: options.max_predictions or _DEFAULT_PREDICTIONS]
    reference = manifest.passes[depth - 1].drift_reference
    return Finding(
        outcome=outcome,
        predictions=tuple(_prediction(manifest.labels[i], decision.probabilities[i]) for i in best),
        doubt=decision.doubt,
        reason=advice.reason_for(decision, manifest.labels, specimen, bool(options.crop)),
        passes=tuple(each.name for each in manifest.passes[:depth]),
        model=manifest.title,
        sure_crop=decision.sure_crop,
        sure_diseased=decision.sure_diseased,
        evidence=plants.packed(evidence),
        drift=drift_ranks(evidence, reference) if specimen else None,
    )


def _prediction(label: Label, probability: float) -> Prediction:
    return Prediction(
        label.label,
        round(float(probability), 6),
        label.display_name,
        label.pathogen,
        label.lesion_area_applies,
    )
