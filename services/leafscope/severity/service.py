"""The severity service: masks, percent, stage."""

from collections.abc import Callable
from pathlib import Path
from typing import Self

import numpy as np

from leafscope import calls
from leafscope.imaging import Pixels
from leafscope.imaging.quality import flaw
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope.models.runtime import Runtime
from leafscope.severity import pictures
from leafscope.severity.grading import apply_rule, horsfall_barratt_class
from leafscope.severity.leaves import LESION, Mask, dominant_leaf, has_leaf, lesion_count
from leafscope.severity.rules import Method, Rules, method_named
from leafscope.severity.segmentation import Segmenter
from leafscope.severity.thresholds import fixed_threshold, otsu_threshold
from leafscope.v1.severity_pb2 import MeasureResponse, Severity


class SeverityMeter:
    """Measures and grades one leaf, or says why a number would mean nothing."""

    def __init__(self, bundle: Bundle, runtime: Runtime, rules: Rules) -> None:
        network = bundle.manifest.passes[0]
        self._segmenter = Segmenter(
            lambda images: runtime.run(network.name, images)["logits"], network.input_size
        )
        self._rules = rules
        self._methods: dict[Method, Callable[[Pixels], Mask | str]] = {
            "network": self._dominant_leaf,
            "paper-threshold": fixed_threshold,
            "otsu": otsu_threshold,
        }

    @classmethod
    def load(cls, folder: Path | None = None, rules: Path | None = None) -> Self:
        """Run a bundle, by default the shipped one, on LiteRT."""
        bundle = Bundle.open(folder or SHIPPED["segmenter"], "segmentation")
        return cls(bundle, LiteRTRuntime(bundle), Rules(rules))

    def measure(
        self,
        pixels: Pixels,
        *,
        label: str = "",
        method: str = "",
        include_overlay: bool = False,
        include_mask: bool = False,
    ) -> MeasureResponse:
        method = method_named(method)
        with calls.step("segment"):
            mask = self._methods[method](pixels)
        if isinstance(mask, str):
            return MeasureResponse(severity_reason=mask)
        leaf_area = np.count_nonzero(mask)
        percent = round(100 * np.count_nonzero(mask == LESION) / leaf_area, 3)
        severity = Severity(
            percent=percent,
            horsfall_barratt_class=horsfall_barratt_class(percent),
            lesion_count=lesion_count(mask),
            leaf_coverage_percent=round(100 * leaf_area / mask.size, 3),
            method=method,
        )
        apply_rule(severity, self._rules.find(label, method))
        return MeasureResponse(
            severity=severity,
            overlay_jpeg=pictures.overlay_jpeg(pixels, mask) if include_overlay else None,
            mask_png=pictures.mask_png(mask) if include_mask else None,
        )

    def _dominant_leaf(self, pixels: Pixels) -> Mask | str:
        """The leaf's mask, or the reason that there is none."""
        if reason := flaw(pixels):
            return reason
        mask = self._segmenter.segment(pixels)
        if not has_leaf(mask):
            return "No leaf was found. Photograph one leaf, close up, on a plain background."
        if (leaf := dominant_leaf(mask)) is None:
            return "No one leaf dominates the photo. Photograph one leaf on a plain background."
        return leaf
