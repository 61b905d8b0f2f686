"""`leafscope severity --from-masks`: measures each photo by the mask that a user has for it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from leafscope.cli.batch import Batch, PhotoOrPage
from leafscope.cli.pictures import relative_names
from leafscope.client.photos import image_fields
from leafscope.domain.options import MeasureOptions
from leafscope.messages.images import opened
from leafscope.messages.measurements import measure_response
from leafscope.messages.result_ids import identify
from leafscope.severity.rules import Rule
from leafscope.teaching.finished_masks import measure_mask
from leafscope.teaching.masks import MASK_SUFFIX
from leafscope.v1.severity_pb2 import MeasureRequest, MeasureResponse


def measure_by_masks(batch: Batch, folder: Path, rule: Rule, request: Mapping[str, Any]) -> None:
    """Run a batch with the masks in `folder`, which are named as `--masks` names them."""
    names = relative_names([str(photo) for photo in batch.photos])
    options = MeasureOptions(
        dpi=request["dpi"],
        include_overlay=request["include_overlay"],
        include_lesions=request["include_lesions"],
    )

    def measure(source: PhotoOrPage) -> MeasureResponse:
        sent = MeasureRequest(**image_fields(source))
        mask = folder / f"{names[str(source)]}{MASK_SUFFIX}"
        with opened(sent.image, sent.image_id) as photo:
            measured = measure_mask(photo, mask, rule, options)
        response = measure_response(measured, sent.image_id, options)
        identify(response, photo)
        return response

    batch.run(measure, {"the masks": str(folder)})
