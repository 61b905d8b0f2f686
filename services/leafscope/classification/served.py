"""Classifies through TF Serving, and follows its model versions as they change."""

import threading
import time
from collections.abc import Callable, Sequence

from leafscope.classification.service import Classifier
from leafscope.domain.findings import ClassifyOptions, Finding, ModelDescription, Occlusion
from leafscope.domain.leaves import Specimen
from leafscope.models.tfserving import ModelChangedError, ServedVersion, TFServing

_FRESH_SECONDS = 1
_ATTEMPTS = 4


class ServedClassifier:
    """Classifies through TF Serving. If the model changes in mid-leaf, that leaf starts again."""

    def __init__(self, server: TFServing) -> None:
        self._server, self._lock = server, threading.Lock()
        self._held: tuple[ServedVersion, Classifier] | None = None
        self._checked_at = 0.0

    def classify(self, specimen: Specimen, options: ClassifyOptions) -> Finding:
        return self._on_one_version(lambda each: each.classify(specimen, options))

    def combine(self, findings: Sequence[Finding], options: ClassifyOptions) -> Finding:
        return self._on_one_version(lambda each: each.combine(findings, options))

    def explain(
        self, specimen: Specimen, options: ClassifyOptions, method: str = ""
    ) -> tuple[Finding, Occlusion]:
        return self._on_one_version(lambda each: each.explain(specimen, options, method))

    def describe_model(self) -> ModelDescription:
        return self._on_one_version(Classifier.describe_model)

    def _on_one_version[Response](self, work: Callable[[Classifier], Response]) -> Response:
        for _ in range(_ATTEMPTS - 1):
            try:
                return work(self._current())
            except ModelChangedError:
                self._checked_at = 0
        return work(self._current())

    def _current(self) -> Classifier:
        with self._lock:
            if self._held is None or time.monotonic() - self._checked_at > _FRESH_SECONDS:
                version = self._server.current()
                if self._held is None or version != self._held[0]:
                    with version.bundle() as bundle:
                        self._held = version, Classifier(bundle, version)
                self._checked_at = time.monotonic()
            return self._held[1]
