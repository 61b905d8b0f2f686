"""Converts the classifier's findings, occlusion maps and description to and from messages."""

from dataclasses import asdict, fields
from typing import Any

from google.protobuf.message import Message

from leafscope.domain.findings import (
    CropDescription,
    Doubt,
    DriftRanks,
    Finding,
    LabelDescription,
    ModelDescription,
    Occlusion,
    Outcome,
    Prediction,
)
from leafscope.domain.labels import condition_of, crop_of
from leafscope.v1.classification_pb2 import (
    ClassifyResponse,
    DescribeModelResponse,
    EvidencedFinding,
    ExplainResponse,
)


def leaf_finding_fields(finding: Finding) -> dict[str, Any]:
    """The fields that a leaf's message shares with a photo's."""
    return {
        "outcome": int(finding.outcome),
        "predictions": [
            {**vars(each), "crop": crop_of(each.label), "condition": condition_of(each.label)}
            for each in finding.predictions
        ],
        "doubt": int(finding.doubt),
        "reason": finding.reason,
        "sure_crop": finding.sure_crop,
        "sure_diseased": finding.sure_diseased,
    }


def finding_fields(finding: Finding) -> dict[str, Any]:
    """The fields that `ClassifyResponse` and `DiagnoseResponse` share."""
    return {
        **leaf_finding_fields(finding),
        "passes": finding.passes,
        "model": finding.model,
        "drift": finding.drift and asdict(finding.drift),
    }


def evidenced_finding(finding: Finding) -> EvidencedFinding:
    """Convert a finding to a message that keeps its evidence, so that it can be rebuilt."""
    conclusion = ClassifyResponse(**finding_fields(finding))
    return EvidencedFinding(conclusion=conclusion, evidence=finding.evidence)


def finding_of(message: EvidencedFinding) -> Finding:
    """The finding in a message."""
    conclusion = message.conclusion
    drift = DriftRanks(**_values(conclusion.drift, DriftRanks))
    return Finding(
        outcome=Outcome(conclusion.outcome or Outcome.UNCERTAIN),
        predictions=tuple(Prediction(**_values(p, Prediction)) for p in conclusion.predictions),
        doubt=Doubt(conclusion.doubt),
        reason=conclusion.reason,
        passes=tuple(conclusion.passes),
        model=conclusion.model,
        sure_crop=conclusion.sure_crop,
        sure_diseased=conclusion.sure_diseased,
        evidence=tuple(message.evidence),
        drift=drift if conclusion.HasField("drift") else None,
    )


def explanation_message(finding: Finding, occlusion: Occlusion) -> ExplainResponse:
    """An occlusion map as a message."""
    classification = ClassifyResponse(**finding_fields(finding))
    return ExplainResponse(classification=classification, **vars(occlusion))


def occlusion_of(message: ExplainResponse) -> Occlusion:
    """The occlusion map in a message."""
    return Occlusion(**_values(message, Occlusion))


def description_message(description: ModelDescription) -> DescribeModelResponse:
    """A model's description as a message."""
    return DescribeModelResponse(**asdict(description))


def description_of(message: DescribeModelResponse) -> ModelDescription:
    """The model's description in a message."""
    return ModelDescription(
        model=message.model,
        passes=tuple(message.passes),
        labels=tuple(LabelDescription(**_values(x, LabelDescription)) for x in message.labels),
        crops=tuple(CropDescription(**_values(x, CropDescription)) for x in message.crops),
    )


def _values(message: Message, kind: type[Any]) -> dict[str, Any]:
    """A message's values for the dataclass fields of the same names. Lists become tuples."""
    described = message.DESCRIPTOR.fields_by_name
    values = {field.name: getattr(message, field.name) for field in fields(kind)}
    return {name: tuple(x) if described[name].is_repeated else x for name, x in values.items()}
