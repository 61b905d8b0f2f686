"""Runs `leafscope diagnose --one-plant`, which combines several photos into one answer."""

from collections.abc import Callable, Mapping
from functools import partial

from leafscope.classification.advice import ADD_PHOTOS
from leafscope.cli.batch import Batch, PhotoOrPage
from leafscope.cli.display import print_json, print_plant
from leafscope.messages.results import Result
from leafscope.v1.gateway_pb2 import DiagnosePlantResponse


def report_plant(
    batch: Batch,
    diagnose_plant: Callable[[list[PhotoOrPage]], DiagnosePlantResponse],
    settings: Mapping[str, str],
    *,
    as_json: bool,
) -> None:
    """Diagnose the batch's photos as one plant, and print each photo's result and the plant's.

    Tables and pictures hold only the photos' own results. JSON is one line for the whole plant.
    """
    answer = batch.retries.run(
        partial(diagnose_plant, batch.photos),
        incomplete=lambda answer: any(each.diagnosis.severity_failed for each in answer.photos),
    )
    results: dict[PhotoOrPage, Result] = {
        photo: each.refusal if each.HasField("refusal") else each.diagnosis
        for photo, each in zip(batch.photos, answer.photos, strict=True)
    }
    batch.report(results.__getitem__, settings, shown=not as_json, followed=[ADD_PHOTOS])
    if as_json:
        print_json(answer)
    else:
        print_plant(answer.plant)
