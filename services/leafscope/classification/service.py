"""The classification service, which runs a cascade of networks from the fastest to the best."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Self

import numpy as np

from leafscope.classification import occlusion, plants
from leafscope.classification.concluding import finding_from, finding_of, hinted_crop
from leafscope.classification.hints import crops_of
from leafscope.classification.passes import LoadedPass
from leafscope.domain.findings import (
    ClassifyOptions,
    CropDescription,
    Doubt,
    Finding,
    LabelDescription,
    ModelDescription,
    Occlusion,
)
from leafscope.domain.labels import other_names
from leafscope.domain.leaves import Specimen
from leafscope.errors import InvalidInputError, UnavailableError
from leafscope.imaging import Pixels, resize
from leafscope.models.bundle import Bundle
from leafscope.models.loading import load
from leafscope.models.runtime import Floats, Runtime

_EXPLANATIONS = ("attention", "occlusion")


class Classifier:
    """Classifies leaves. Its labels, views and thresholds all come from the bundle."""

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self._manifest, self._labels = bundle.manifest, bundle.manifest.labels
        self.passes = [LoadedPass.load(each, bundle, runtime) for each in bundle.manifest.passes]

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Run a bundle, by default the shipped one, in this process."""
        return cls(*load("classification", folder))

    def classify(self, specimen: Specimen, options: ClassifyOptions) -> Finding:
        """Classify one leaf, or a whole photo."""
        pass_outputs = (each.predict(specimen) for each in self.passes)
        return finding_from(self._manifest, specimen, pass_outputs, options)

    def combine(self, findings: Sequence[Finding], options: ClassifyOptions) -> Finding:
        """Combine this classifier's findings for several photos of one plant into one."""
        if not findings:
            raise InvalidInputError("give the classification of at least one photo")
        if strays := {each.model for each in findings} - {self._manifest.title}:
            raise UnavailableError(
                f"the model is now {self._manifest.title}, but a photo was classified by "
                f"{min(strays)[:80]!r}; send the photos again"
            )
        evidence = [plants.unpacked(each.evidence, len(self._labels)) for each in findings]
        usable = [each.doubt not in (Doubt.NO_LEAF, Doubt.POOR_PHOTO) for each in findings]
        if sum(usable) < 2:
            return findings[int(np.argmax(usable))]
        networks = self._manifest.passes[: max(1, *(len(each.passes) for each in findings))]
        strictest = max(networks[-1].calibrations.values(), key=lambda each: each.answer_from)
        crop = hinted_crop(self._manifest, options)
        photos = list(compress(evidence, usable))
        decision, pooled = plants.decide_plant(photos, strictest, self._labels, crop)
        return finding_of(self._manifest, decision, pooled, len(networks), None, options)

    def explain(
        self, specimen: Specimen, options: ClassifyOptions, method: str = ""
    ) -> tuple[Finding, Occlusion]:
        """Classify, and draw a saliency map of the frame by `attention` or by `occlusion`.

        The default is attention, where the last pass offers it.
        """
        if method not in ("", *_EXPLANATIONS):
            raise InvalidInputError(
                f"there is no method {method[:40]!r}; choose {' or '.join(_EXPLANATIONS)}"
            )
        finding = self.classify(specimen, replace(options, fast=False))
        best = [each.label for each in self._labels].index(finding.predictions[0].label)
        effects = None if method == "occlusion" else self._by_attention(specimen.frame, best)
        if effects is None and method == "attention":
            raise InvalidInputError(f"{self._manifest.title} has no attention map; use occlusion")
        used = "attention" if effects else "occlusion"
        effects = effects or occlusion.by_occlusion(
            _input_of(specimen.frame, self.passes[0]), self.passes[0].run, best
        )
        return finding, Occlusion(
            grid_size=len(effects.log_odds_drops),
            log_odds_drops=tuple(effects.log_odds_drops.ravel().tolist()),
            feature_changes=tuple(effects.feature_changes.ravel().tolist()),
            overlay_jpeg=occlusion.overlay_jpeg(specimen.frame, effects.heat),
            method=used,
        )

    def describe_model(self) -> ModelDescription:
        crops = crops_of(each.label for each in self._labels)
        return ModelDescription(
            model=self._manifest.title,
            passes=tuple(each.name for each in self._manifest.passes),
            labels=tuple(LabelDescription(**each.model_dump()) for each in self._labels),
            crops=tuple(
                CropDescription(crop, tuple(n for n in other_names(crop) if n not in crops))
                for crop in crops
            ),
        )

    def features(self, pixels: Pixels) -> Floats:
        """Compute the first pass's feature vector for a photo, to compare it with others."""
        first = self.passes[0]
        return np.asarray(first.run(_input_of(pixels, first)[None])["features"][0])

    def _by_attention(self, frame: Pixels, label: int) -> occlusion.PatchEffects | None:
        last = self.passes[-1]
        if last.last_layer is None:
            return None
        outputs = last.run(_input_of(frame, last)[None])
        if occlusion.WITHOUT_PATCH not in outputs:
            return None
        return occlusion.by_attention(outputs, last.last_layer.logits, label)


def _input_of(pixels: Pixels, loaded: LoadedPass) -> Floats:
    size = loaded.network.input_size
    return resize(pixels, size, size).astype(np.float32)
