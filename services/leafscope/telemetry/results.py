"""Logs each result that a caller gets, and counts each photo's in the metrics."""

import logging

from leafscope.messages.result_ids import Identified, facts_of
from leafscope.telemetry import metrics
from leafscope.v1.classification_pb2 import ClassifyResponse, ExplainResponse
from leafscope.v1.gateway_pb2 import (
    DiagnoseManyResponse,
    DiagnosePlantResponse,
    DiagnoseResponse,
    SendFeedbackResponse,
)
from leafscope.v1.severity_pb2 import MeasureResponse

_log = logging.getLogger(__name__)


def record_results(response: object) -> None:
    """Log and count the results in a response. A photo counts once, however many leaves it has."""
    match response:
        case DiagnoseResponse() | ClassifyResponse():
            _write_line(response)
            _count(response)
        case DiagnoseManyResponse() if response.HasField("diagnosis"):
            record_results(response.diagnosis)
        case DiagnosePlantResponse():
            for photo in response.photos:
                record_results(photo)
            _write_line(response.plant)
        case ExplainResponse():
            _write_line(response.classification)
        case MeasureResponse():
            _write_line(response)
        case SendFeedbackResponse():
            kept = {name: getattr(response, name) for name in ("feedback_id", "label", "result_id")}
            _log.info("feedback %s: %s", response.feedback_id, response.label, extra=kept)


def _write_line(result: Identified) -> None:
    facts = facts_of(result)
    words = " ".join(map(str, facts.values()))
    _log.info(
        "result %s: %s", result.result_id, words, extra={"result_id": result.result_id, **facts}
    )


def _count(result: DiagnoseResponse | ClassifyResponse) -> None:
    facts, best = facts_of(result), result.predictions[0]
    metrics.OUTCOMES.labels(facts["outcome"], result.model).inc()
    metrics.LABELS.labels(best.crop, best.label, facts["outcome"]).inc()
    metrics.CONFIDENCE.labels(facts["outcome"]).observe(best.probability)
    if result.doubt:
        metrics.DOUBTS.labels(facts["doubt"]).inc()
    if result.HasField("drift"):
        metrics.DISTANCE_RANK.observe(result.drift.distance)
        metrics.UNCERTAINTY_RANK.observe(result.drift.uncertainty)
