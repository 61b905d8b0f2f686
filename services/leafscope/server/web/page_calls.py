"""Implements the two calls that only the web page makes. Neither keeps any state."""

import base64
import json
from dataclasses import replace
from typing import Any

from leafscope.domain.tissues import Tissue
from leafscope.errors import InvalidInputError
from leafscope.execution import calls
from leafscope.gateway.api import LocalApi
from leafscope.gateway.backends import SeverityBackend
from leafscope.gateway.diagnosis import Pipeline
from leafscope.imaging.boxes import Box
from leafscope.imaging.encoding import jpeg
from leafscope.imaging.photo import Photo
from leafscope.imaging.pixels import WORKING_SIDE, Mask
from leafscope.leaves.cutting import SearchedPhoto
from leafscope.messages import results
from leafscope.messages.images import opened
from leafscope.messages.measurements import diagnose_response
from leafscope.messages.options import classify_options, measure_options, region_of
from leafscope.messages.result_ids import identify
from leafscope.server.web.corrections import bundle_zip, correction_in, correction_text
from leafscope.server.web.forms import Form
from leafscope.server.web.strokes import mask_of
from leafscope.severity.correction import Correction
from leafscope.severity.service import SeverityMeter
from leafscope.teaching.marked_leaves import Sample, samples_in
from leafscope.teaching.masks import LESION
from leafscope.telemetry.results import record_results
from leafscope.v1.gateway_pb2 import DiagnosePlantRequest, DiagnoseRequest

# The network's outputs for each painted leaf stay in memory until the fit is done.
_MOST_PAINTED_LEAVES = 20


def diagnose(api: LocalApi, form: Form) -> dict[str, Any]:
    """Diagnose a photo for the page, with a preview of it if asked.

    The form may hold `strokes` painted on this photo, and a `correction` that `teach` returned.
    """
    taught, strokes = form.take_one("correction"), form.take_one("strokes")
    wants_preview = form.take_one("include_preview") == "true"
    request = form.message(DiagnoseRequest)
    severity, options = _taught(api, taught) if taught else api.severity, measure_options(request)
    with opened(request.image, request.image_id) as photo:
        if strokes:
            marks = mask_of(strokes, photo.frame)
            options = replace(options, marks=marks)
            severity = _following(marks, photo, options.region, severity)
        pipeline = Pipeline(api.classification, severity)
        diagnosis = pipeline.diagnose(photo, classify_options(request), options)
        side = WORKING_SIDE * (2 if diagnosis.measured.leaves[1:] else 1)
        preview = jpeg(photo.cut(photo.frame, side)) if wants_preview else b""

    response = diagnose_response(diagnosis, request.image_id, options)
    if strokes:  # A table then shows that the figures are not the segmenter's alone.
        for measured in (response.severity, *(leaf.severity for leaf in response.leaves)):
            if measured.model:
                measured.model += "+strokes"
    identify(response, photo)
    record_results(response)
    return {
        "diagnosis": json.loads(results.as_json(response)),
        "width": photo.frame.width,
        "height": photo.frame.height,
        "preview_jpeg": base64.b64encode(preview).decode(),
        "can_teach": isinstance(api.severity, SeverityMeter),
    }


def teach(api: LocalApi, form: Form) -> dict[str, Any]:
    """Fit the segmenter's last layer to the `strokes` of each photo, as `teach lesions` does."""
    meter, strokes = _local_meter(api), form.take("strokes")
    if len(strokes) != len(form.photos):
        raise InvalidInputError("give `strokes` once for each image")
    samples: list[Sample] = []
    for request, painted in zip(form.message(DiagnosePlantRequest).photos, strokes, strict=True):
        calls.stop_if_abandoned()
        with opened(request.image, request.image_id) as photo:
            samples += _samples(mask_of(painted, photo.frame), photo, region_of(request), meter)
        _check_count(samples)
    if not _show_both_tissues(samples):
        raise InvalidInputError(
            "paint some lesion and some healthy leaf, even where they are right"
        )

    correction, figures = _fitted(samples, meter, is_checked=True)
    base = meter.segmenter.bundle
    return figures | {
        "leaf_count": len(samples),
        "correction": correction_text(correction, base),
        "bundle_zip": base64.b64encode(bundle_zip(correction, base, figures)).decode(),
    }


def _local_meter(api: LocalApi) -> SeverityMeter:
    if not isinstance(api.severity, SeverityMeter):
        raise InvalidInputError(
            "this gateway's severity service runs elsewhere, so it cannot be taught; use the page "
            "of a `leafscope serve` on your own computer, or `leafscope teach lesions`",
            reason="REMOTE_SEGMENTER",
        )
    return api.severity


def _taught(api: LocalApi, text: str) -> SeverityBackend:
    meter = _local_meter(api)
    return _corrected(meter, correction_in(text, meter.segmenter.bundle))


def _following(
    marks: Mask, photo: Photo, region: Box | None, severity: SeverityBackend
) -> SeverityBackend:
    """Fit the segmenter to this photo's strokes, so that similar tissue is labelled like them."""
    if not isinstance(severity, SeverityMeter):
        return severity
    if not _show_both_tissues(samples := _samples(marks, photo, region, severity)):
        return severity
    _check_count(samples)
    correction, _ = _fitted(samples, severity, is_checked=False)
    return _corrected(severity, correction)


def _corrected(meter: SeverityMeter, correction: Correction) -> SeverityMeter:
    return meter.with_correction(correction, f"{meter.segmenter.bundle.title}+taught")


def _fitted(
    samples: list[Sample], meter: SeverityMeter, *, is_checked: bool
) -> tuple[Correction, dict[str, float]]:
    """The last layer, and its errors on leaves left out if there are enough to check it."""
    # SciPy's optimiser is slow to import, and most servers are never taught.
    from leafscope.teaching.lesion_checking import typical_error
    from leafscope.teaching.lesions import LEAST_SAMPLES, fit_unchecked, learn

    start, thresholds = meter.segmenter.correction, meter.segmenter.thresholds
    if not is_checked or len(samples) < LEAST_SAMPLES:
        return fit_unchecked(samples, start, thresholds), {}
    taught, before, after = learn(samples, start, thresholds)
    if taught is None:
        raise InvalidInputError(
            "teaching did not clearly help on the painted leaves that were left out of the fit, "
            "so the strokes correct only their own photos; paint more of what is wrong",
            reason="NO_GAIN",
        )
    readings = {"error_before": before, "error_taught": after}
    return taught, {name: round(typical_error(each), 2) for name, each in readings.items()}


def _samples(marks: Mask, photo: Photo, region: Box | None, meter: SeverityMeter) -> list[Sample]:
    searched = SearchedPhoto.search(photo, meter.find_leaves, region)
    found = samples_in("the photo", searched, marks, meter.segmenter)
    return [each for each in found if isinstance(each, Sample)]


def _show_both_tissues(samples: list[Sample]) -> bool:
    """Whether the marks include both lesion and healthy leaf.

    A fit to one kind alone overshoots: a single dab can treble a percentage, or erase it.
    """
    marks = [leaf.marks for sample in samples for leaf in sample.leaves]
    return all(any(kind in each for each in marks) for kind in (LESION, Tissue.HEALTHY))


def _check_count(samples: list[Sample]) -> None:
    if len(samples) > _MOST_PAINTED_LEAVES:
        raise InvalidInputError(
            f"the page learns from at most {_MOST_PAINTED_LEAVES} painted leaves; remove the "
            "strokes from some, or use `leafscope teach lesions`"
        )
