"""Results as JSON and as the rows of tables, the same on the command line and over HTTP."""

import json
from collections.abc import Callable

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from leafscope.severity.rules import STAGES
from leafscope.storage.tables import Cells
from leafscope.v1.classification_pb2 import ClassifyResponse, ExplainResponse, Outcome
from leafscope.v1.gateway_pb2 import DiagnosedLeaf, DiagnoseResponse, Refusal
from leafscope.v1.leaf_pb2 import Box
from leafscope.v1.severity_pb2 import MeasuredLeaf, MeasureResponse, Stage

type Result = DiagnoseResponse | MeasureResponse | ExplainResponse | Refusal

_SEVERITY_DETAILS = (
    "horsfall_barratt_class",
    "lesion_count",
    "leaf_coverage_percent",
    "method",
    "rule",
)
_TISSUE_SHARES = ("dead_percent", "yellow_percent", "covered_percent")
_AREAS = ("leaf_area_cm2", "lesion_area_cm2")
_INTERVAL = ("percent_low", "percent_high")
_BOX = ("left", "top", "right", "bottom")
_FINDING = ("outcome", "label", "crop", "condition", "best_guess", "probability", "reason")
_MEASUREMENT = (
    "percent",
    "stage",
    *(f"membership_{stage}" for stage in STAGES),
    "grade",
    *_SEVERITY_DETAILS,
    "severity_reason",
)
# New columns go after `error`, so that those of earlier versions keep their places.
_LATER = ("leaf_count", *_AREAS, *_TISSUE_SHARES, *_INTERVAL, "segmenter")
DIAGNOSIS_COLUMNS = (
    *("image_id", *_FINDING, *_MEASUREMENT, "error"),
    *(*_LATER, "classifier", "sure_crop", "sure_diseased", "unconfirmed_stage", "other_diseases"),
)
SEVERITY_COLUMNS = ("image_id", *_MEASUREMENT, "error", *_LATER)
LESION_COLUMNS = ("image_id", "leaf", "lesion", *_BOX, "percent", "area_cm2")


type TableFormat = tuple[tuple[str, ...], Callable[[Result], list[Cells]]]
"""A table's columns, and the function that makes a result's rows in it."""


def table_formats(photo_columns: tuple[str, ...]) -> dict[str, TableFormat]:
    """Describe the three tables of results, by what each has a row for."""
    return {
        "photos": (photo_columns, lambda result: [cells(result)]),
        "leaves": (leaf_columns(photo_columns), leaf_rows),
        "lesions": (LESION_COLUMNS, lesion_rows),
    }


def leaf_columns(photo_columns: tuple[str, ...]) -> tuple[str, ...]:
    """The columns of the table of leaves that goes with a table of photos."""
    return ("image_id", "leaf", *_BOX, *photo_columns[1:])


def as_json(result: Message, sort_keys: bool = False) -> str:
    """One line: the protobuf JSON, with the proto's field names and zero values present."""
    document = MessageToDict(
        result, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    _order_memberships(document)
    return json.dumps(document, sort_keys=sort_keys)


def _order_memberships(part: object) -> None:
    """Protobuf orders a map differently in each process, and equal results should print alike."""
    if isinstance(part, dict):
        if shares := part.get("memberships"):
            part["memberships"] = {stage: shares[stage] for stage in STAGES if stage in shares}
        part = list(part.values())
    for each in part if isinstance(part, list) else ():
        _order_memberships(each)


def cells(result: Result) -> Cells:
    """A photo's row: its values by column name."""
    found: Cells = {"image_id": result.image_id}
    if isinstance(result, Refusal):
        return found | {"error": result.error.message}
    if isinstance(result, ExplainResponse):
        return found | finding_cells(result.classification)
    if isinstance(result, DiagnoseResponse) and (others := _other_diseases(result)):
        found["other_diseases"] = "; ".join(others)
    return found | _photo_cells(result) | _own_cells(result)


def leaf_rows(result: Result) -> list[Cells]:
    """A row for each leaf. A photo with no leaves keeps its own row, which says why."""
    if not isinstance(result, DiagnoseResponse | MeasureResponse) or not result.leaves:
        return [cells(result)]
    return [
        {"image_id": result.image_id, "leaf": leaf.number, **_box_cells(leaf.box)}
        | _photo_cells(result)
        | _own_cells(leaf)
        for leaf in _leaves(result)
    ]


def lesion_rows(result: Result) -> list[Cells]:
    """A row for each lesion, numbered within its leaf from the largest."""
    if not isinstance(result, DiagnoseResponse | MeasureResponse):
        return []
    return [
        {
            "image_id": result.image_id,
            "leaf": leaf.number,
            "lesion": number,
            **_box_cells(lesion.box),
            "percent": lesion.percent,
            "area_cm2": lesion.area_cm2 if lesion.HasField("area_cm2") else None,
        }
        for leaf in _leaves(result)
        for number, lesion in enumerate(leaf.lesions, start=1)
    ]


def finding_cells(result: ClassifyResponse | DiagnoseResponse | DiagnosedLeaf) -> Cells:
    """What the classifier concluded. `finding` and `shown_probability` are for the screen."""
    best = result.predictions[0]
    # A guess has its own column, so that no one filters a spreadsheet and takes it for an answer.
    guessed = result.outcome == Outcome.OUTCOME_UNCERTAIN
    named: Cells = {"label": best.label, "crop": best.crop, "condition": best.condition}
    return {
        **({"best_guess": best.label} if guessed else named),
        "outcome": Outcome.Name(result.outcome).removeprefix("OUTCOME_").lower(),
        "finding": f"({best.display_name}?)" if guessed else best.display_name,
        "probability": best.probability,
        "shown_probability": min(best.probability, 0.99),  # None is rounded up to look certain.
        "reason": result.reason,
        "sure_crop": result.sure_crop,
        "sure_diseased": "yes" if result.sure_diseased else "",
    }


def _other_diseases(photo: DiagnoseResponse) -> list[str]:
    """The labels of the diseases on a photo's leaves, besides the one that names the photo."""
    diseased = (leaf for leaf in photo.leaves if leaf.outcome == Outcome.OUTCOME_DISEASED)
    return sorted({leaf.predictions[0].label for leaf in diseased} - {photo.predictions[0].label})


def _leaves(result: DiagnoseResponse | MeasureResponse) -> list[DiagnosedLeaf | MeasuredLeaf]:
    return list(result.leaves)


def _box_cells(box: Box) -> Cells:
    return {side: getattr(box, side) for side in _BOX}


def _photo_cells(result: DiagnoseResponse | MeasureResponse) -> Cells:
    """What holds for a photo and for each of its leaves."""
    classifier = result.model if isinstance(result, DiagnoseResponse) else ""
    return {"leaf_count": len(result.leaves), "classifier": classifier}


def _own_cells(result: DiagnoseResponse | MeasureResponse | DiagnosedLeaf | MeasuredLeaf) -> Cells:
    """The finding and the measurement of a photo, or of one leaf."""
    found = finding_cells(result) if isinstance(result, DiagnoseResponse | DiagnosedLeaf) else {}
    if not result.HasField("severity"):
        return found | {"severity_reason": result.severity_reason}
    severity = result.severity
    present = {field.name: value for field, value in severity.ListFields()}
    stage = Stage.Name(severity.stage).removeprefix("STAGE_").lower()
    grading: Cells = {
        "stage": stage,
        "grade": severity.grade,
        **{f"membership_{each}": severity.memberships[each] for each in STAGES},
    }
    # Beside an uncertain outcome, a stage such as `healthy` would read as a finding.
    is_uncertain = found.get("outcome") == "uncertain"
    return found | {
        "percent": severity.percent,
        **({"unconfirmed_stage": stage} if is_uncertain else grading),
        **{name: getattr(severity, name) for name in (*_SEVERITY_DETAILS, *_TISSUE_SHARES)},
        **{name: present[name] for name in (*_AREAS, *_INTERVAL) if name in present},
        "segmenter": severity.model,
    }
