"""Diagnoses photos with each of two bundles, as a server would."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from leafscope.classification.service import Classifier
from leafscope.comparison.changes import Answer, ComparedPhoto
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.labels import NO_LEAF, crop_of, label_named
from leafscope.domain.options import MeasureOptions
from leafscope.errors import InvalidInputError, SetupError
from leafscope.execution.parallel import in_parallel
from leafscope.gateway.diagnosis import Pipeline
from leafscope.imaging.decoding import open_photo
from leafscope.models.bundle import Bundle
from leafscope.photo_files import printable, read_bytes
from leafscope.severity.service import SeverityMeter


class Comparison:
    """Runs two classifiers, segmenters or finders, each beside the other shipped models."""

    def __init__(self, old: Bundle, new: Bundle) -> None:
        if (task := old.manifest.task) != new.manifest.task or task == "generation":
            raise SetupError(
                f"{old.title} is for {task} and {new.title} is for {new.manifest.task}; "
                "give two classifiers, two segmenters or two finders"
            )
        self._pipelines: list[Pipeline] = []
        self._labels = {NO_LEAF}
        for bundle in (old, new):
            own = {task: bundle.folder}
            classifier = Classifier.load(own.get("classification"))
            meter = SeverityMeter.load(own.get("segmentation"), None, own.get("detection"))
            self._pipelines.append(Pipeline(classifier, meter))
            self._labels |= {each.label for each in classifier.describe_model().labels}

    def run(self, paths: Sequence[str]) -> Iterator[ComparedPhoto | InvalidInputError]:
        """Give each photo's two answers, or why it cannot be read, in order."""
        return in_parallel(self._compared, paths)

    def _compared(self, path: str) -> ComparedPhoto | InvalidInputError:
        name = printable(path)
        try:
            photo = open_photo(read_bytes(Path(path), name), name)
            old, new = (
                Answer.of(each.diagnose(photo, ClassifyOptions(), MeasureOptions()))
                for each in self._pipelines
            )
        except InvalidInputError as error:
            return error
        return ComparedPhoto(name, self._filed_under(Path(path).absolute().parent), old, new)

    def _filed_under(self, folder: Path) -> str:
        """The label of either model that a folder names, alone or with its parent; or empty."""
        crops = {crop_of(label) for label in self._labels}
        names = (folder.name, f"{folder.parent.name}/{folder.name}")
        return next((x for name in names if (x := label_named(name, crops)) in self._labels), "")
