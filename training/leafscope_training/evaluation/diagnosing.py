"""Diagnoses labelled photos as `leafscope diagnose` does, with and without its options."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
from rich.console import Console
from rich.progress import track

from leafscope.classification.hints import crops_of
from leafscope.classification.service import Classifier
from leafscope.domain.findings import ClassifyOptions, Finding
from leafscope.domain.labels import NO_LEAF, crop_of
from leafscope.domain.leaves import Scene
from leafscope.domain.options import MeasureOptions
from leafscope.execution.parallel import in_parallel, usable_cores
from leafscope.gateway.diagnosis import Pipeline
from leafscope.imaging import Pixels, read, resize
from leafscope.imaging.decoding import open_photo
from leafscope.imaging.photo import Photo
from leafscope.models.bundle import Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.runtime import Floats, Runtime
from leafscope.photo_files import read_bytes
from leafscope.severity.service import SeverityMeter
from leafscope_training.classification.scored import Novelty, novelty_of
from leafscope_training.classification.views import given_mask
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.synthesis.scenes import paste


@dataclass(frozen=True)
class Case:
    """A labelled photo's findings: by default (`plain`), with `--fast`, and with a crop hint."""

    photo: LabelledPhoto
    novelty: Novelty
    plain: Finding
    fast: Finding
    hinted: Finding
    moved: dict[str, Finding] = field(default_factory=dict)
    """The finding on each replaced background, if the photo has a leaf mask."""

    @property
    def is_taught(self) -> bool:
        return self.novelty == Novelty.NOTHING


class _Remembering:
    """A runtime that caches its outputs, since each photo is diagnosed in several ways."""

    def __init__(self, runtime: Runtime) -> None:
        @lru_cache(maxsize=8 * usable_cores())
        def run(name: str, content: bytes, shape: tuple[int, ...]) -> dict[str, Floats]:
            return runtime.run(name, np.frombuffer(content, np.float32).reshape(shape))

        self._run = run

    def run(self, name: str, images: Floats) -> dict[str, Floats]:
        return self._run(name, images.tobytes(), images.shape)


class _FindingOnce:
    """A severity service for one photo, which caches the finder's result."""

    def __init__(self, meter: SeverityMeter) -> None:
        self._meter, self.segment_leaf = meter, meter.segment_leaf
        self._scene: Scene | None = None

    def find_leaves(self, pixels: Pixels, *, references: bool = False) -> Scene:
        self._scene = self._scene or self._meter.find_leaves(pixels, references=references)
        return self._scene


def diagnose_all(bundle: Bundle, photos: Sequence[LabelledPhoto]) -> list[Case]:
    """Diagnose photos with this classifier, and the shipped finder and segmenter.

    Only the plain diagnosis measures lesions.
    """
    classifier = Classifier(bundle, _Remembering(LiteRTRuntime(bundle)))
    meter = SeverityMeter.load()
    labels = [each.label for each in bundle.manifest.labels]
    scenery = [photo.path for photo in photos if photo.label == NO_LEAF]

    def on_other_backgrounds(index: int, pixels: Pixels) -> dict[str, Finding]:
        if (leaf := given_mask(photos[index], pixels)) is None:
            return {}
        backgrounds = {"black": np.zeros_like(pixels), "white": np.full_like(pixels, 255)}
        if scenery:
            backgrounds["a photo"] = resize(
                read(scenery[index % len(scenery)]), *pixels.shape[1::-1]
            )
        pipeline = Pipeline(classifier, meter)
        return {
            name: pipeline.classify(Photo.of(paste(pixels, leaf, background)), ClassifyOptions())
            for name, background in backgrounds.items()
        }

    def case(index: int) -> Case:
        photo, pipeline = photos[index], Pipeline(classifier, _FindingOnce(meter))
        name, crop = str(photo.path), crop_of(photo.label)
        decoded = open_photo(read_bytes(photo.path, name), name)
        every_label = ClassifyOptions(max_predictions=len(labels))
        plain = hinted = pipeline.diagnose(decoded, every_label, MeasureOptions()).finding
        fast = pipeline.classify(decoded, ClassifyOptions(fast=True))
        if crop in crops_of(labels):
            hinted = pipeline.classify(decoded, ClassifyOptions(crop=crop))
        novelty = novelty_of(photo.label, labels)
        return Case(
            photo, novelty, plain, fast, hinted, on_other_backgrounds(index, decoded.overview)
        )

    cases = in_parallel(case, range(len(photos)))
    return list(
        track(cases, "Diagnosing", len(photos), console=Console(stderr=True), transient=True)
    )
