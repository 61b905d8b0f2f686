"""Labels photos by stage with the threshold and rules of Sibiya et al. (2021)."""

from pathlib import Path

from leafscope.domain.labels import HEALTHY, NO_LEAF, condition_of, crop_of
from leafscope.gateway.measuring import measure_photo
from leafscope.imaging import Pixels
from leafscope.imaging.photo import Photo
from leafscope.severity.methods import method_named
from leafscope.severity.service import SeverityMeter
from leafscope_training.dataset.manifest import LabelledPhoto


class StageLabeller:
    """Relabels a diseased photo as `crop/stage`, by measuring and grading it.

    Healthy photos keep their labels, as in the paper.
    """

    def __init__(self, method: str, rules: Path | None) -> None:
        self._meter, self._method = SeverityMeter.load(rules=rules), method_named(method)

    def __call__(self, photo: LabelledPhoto, pixels: Pixels) -> str:
        if condition_of(photo.label) in (HEALTHY, NO_LEAF) or photo.is_other_crop:
            return photo.label
        measured = measure_photo(
            Photo.of(pixels), self._meter, label=photo.label, method=self._method
        )
        if measured.severity is None:
            return ""
        stage = measured.severity.grading.stage
        return f"{crop_of(photo.label) or 'plant'}/{stage}"
