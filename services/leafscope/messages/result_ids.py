"""Summarises a result for the log, and derives the result's id from that summary."""

import hashlib
import json

from leafscope.domain.findings import Doubt, Outcome
from leafscope.imaging.photo import Photo
from leafscope.v1.classification_pb2 import ClassifyResponse
from leafscope.v1.gateway_pb2 import DiagnosePlantResponse, DiagnoseResponse
from leafscope.v1.severity_pb2 import MeasureResponse

type Identified = DiagnoseResponse | ClassifyResponse | MeasureResponse
"""A result that has a `result_id`."""

# One pixel in 64 is enough to tell photos apart, and takes no time to hash.
_PIXEL_STEP = 8
_ID_BYTES = 12


def facts_of(result: Identified) -> dict[str, str | float]:
    """Summarise a result's answer and models. It holds nothing that the caller sent."""
    facts: dict[str, str | float] = {}
    if not isinstance(result, MeasureResponse):
        facts |= {
            "outcome": Outcome(result.outcome).name.lower(),
            "label": result.predictions[0].label,
            "confidence": result.predictions[0].probability,
            "doubt": Doubt(result.doubt).name.lower(),
            "model": result.model,
        }
    if not isinstance(result, ClassifyResponse) and result.HasField("severity"):
        facts |= {"percent": result.severity.percent, "segmenter": result.severity.model}
    return facts


def identify(result: Identified, photo: Photo) -> None:
    """Set a result's id, which is a digest of the photo and of what was answered.

    It is not random, so that a call gives the same result on a retry, in-process and on any server.
    """
    result.result_id = _digest(result, photo.overview[::_PIXEL_STEP, ::_PIXEL_STEP].tobytes())


def identify_plant(response: DiagnosePlantResponse) -> None:
    """Set the id of a plant's result, from its photos' ids and what was answered."""
    photos = "".join(sorted({each.diagnosis.result_id for each in response.photos}))
    response.plant.result_id = _digest(response.plant, photos.encode())


def _digest(result: Identified, source: bytes) -> str:
    answered = json.dumps(facts_of(result)).encode()
    return hashlib.blake2b(answered + source, digest_size=_ID_BYTES).hexdigest()
