"""Each kind of result as named cells, for the table on screen and for CSV."""

from dataclasses import dataclass
from typing import TypeAlias

from leafscope.errors import LeafscopeError
from leafscope.severity.rules import STAGES
from leafscope.tables import Cells
from leafscope.v1.classification_pb2 import ClassifyResponse, ExplainResponse, Outcome
from leafscope.v1.gateway_pb2 import DiagnoseResponse
from leafscope.v1.severity_pb2 import MeasureResponse, Stage

Result: TypeAlias = DiagnoseResponse | MeasureResponse | ExplainResponse


@dataclass(frozen=True)
class Refusal:
    """A photo that could not be read."""

    image_id: str
    error: LeafscopeError


@dataclass(frozen=True)
class Column:
    """A column on screen. Its template is filled from the cells, or blank if one is absent."""

    title: str
    template: str
    width: int


@dataclass(frozen=True)
class Layout:
    """How one command shows its results."""

    screen_columns: tuple[Column, ...]
    csv_columns: tuple[str, ...]
    overlay_suffix: str = ".overlay.jpg"


def cells(result: Result | Refusal) -> Cells:
    """A result's values by column name."""
    found: Cells = {"image_id": result.image_id}
    if isinstance(result, Refusal):
        return found | {"error": str(result.error)}
    if isinstance(result, ExplainResponse):
        return found | _classification_cells(result.classification)
    if isinstance(result, DiagnoseResponse):
        found |= _classification_cells(result)
    return found | _severity_cells(result)


def _classification_cells(result: ClassifyResponse | DiagnoseResponse) -> Cells:
    best = result.predictions[0]
    # A guess has its own column, so that no one filters a spreadsheet and takes it for an answer.
    guessed = result.outcome == Outcome.OUTCOME_UNCERTAIN
    named: Cells = {"label": best.label, "crop": best.crop, "condition": best.condition}
    return {
        **({"best_guess": best.label} if guessed else named),
        "outcome": Outcome.Name(result.outcome).removeprefix("OUTCOME_").lower(),
        "finding": f"({best.display_name}?)" if guessed else best.display_name,
        "probability": best.probability,
        "reason": result.reason,
    }


def _severity_cells(result: DiagnoseResponse | MeasureResponse) -> Cells:
    if not result.HasField("severity"):
        return {"severity_reason": result.severity_reason}
    severity = result.severity
    return {
        "percent": severity.percent,
        "stage": Stage.Name(severity.stage).removeprefix("STAGE_").lower(),
        **{name: getattr(severity, name) for name in _SEVERITY_DETAILS},
        **{f"membership_{stage}": severity.memberships[stage] for stage in STAGES},
    }


_SEVERITY_DETAILS = (
    "grade",
    "horsfall_barratt_class",
    "lesion_count",
    "leaf_coverage_percent",
    "method",
    "rule",
)
_CLASSIFICATION_CSV = (
    "outcome",
    "label",
    "crop",
    "condition",
    "best_guess",
    "probability",
    "reason",
)
_SEVERITY_CSV = (
    "percent",
    "stage",
    *(f"membership_{stage}" for stage in STAGES),
    *_SEVERITY_DETAILS,
    "severity_reason",
)
_CLASSIFICATION = (
    Column("Outcome", "{outcome}", 9),
    Column("Finding", "{finding}", 32),
    Column("Prob.", "{probability:5.2f}", 5),
)
_SEVERITY = (Column("Lesion", "{percent:5.1f}%", 6), Column("Stage", "{stage}", 7))

DIAGNOSIS = Layout(
    (*_CLASSIFICATION, *_SEVERITY), ("image_id", *_CLASSIFICATION_CSV, *_SEVERITY_CSV, "error")
)
SEVERITY = Layout(
    (
        *_SEVERITY,
        Column("Grade", "{grade}", 9),
        Column("Count", "{lesion_count:5}", 5),
        Column("H-B", "{horsfall_barratt_class:3}", 3),
        Column("Rule", "{rule}", 11),
    ),
    ("image_id", *_SEVERITY_CSV, "error"),
)
EXPLANATION = Layout(_CLASSIFICATION, (), ".occlusion.jpg")
