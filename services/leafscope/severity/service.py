"""The severity service: finds leaves, segments their lesions, and looks up grading rules."""

from copy import copy
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from leafscope.domain.leaves import Leaf, Scene
from leafscope.domain.tissues import Segmentation
from leafscope.execution import calls
from leafscope.imaging import Pixels
from leafscope.leaves.finder import Finder
from leafscope.models.loading import load
from leafscope.severity.correction import Correction
from leafscope.severity.methods import DEFAULT_METHOD, WHOLE_PHOTO_METHODS, method_named
from leafscope.severity.rules import Rule, Rules
from leafscope.severity.segmentation import Segmenter


@dataclass(frozen=True)
class SegmentedLeaf:
    """A leaf's tissue mask, with the rule to grade it by."""

    segmentation: Segmentation | str
    """Its tissues, or the reason that it cannot be measured."""
    rule: Rule
    model: str = ""
    """The segmenter as `name/version`, unless the method uses none."""


class SeverityMeter:
    """The severity service's implementation, which runs the finder and the segmenter locally."""

    def __init__(self, finder: Finder, segmenter: Segmenter, model: str, rules: Rules) -> None:
        self.finder, self.segmenter, self._model, self._rules = finder, segmenter, model, rules

    @classmethod
    def load(
        cls, segmenter: Path | None = None, rules: Path | None = None, finder: Path | None = None
    ) -> Self:
        """Open these bundles and this rule file, or else the shipped ones."""
        bundle, runtime = load("segmentation", segmenter)
        return cls(Finder.load(finder), Segmenter(bundle, runtime), bundle.title, Rules(rules))

    def with_correction(self, correction: Correction, title: str) -> Self:
        """Make a copy that uses a taught correction. The networks are shared."""
        segmenter = copy(self.segmenter)
        segmenter.correction = correction
        return type(self)(self.finder, segmenter, title, self._rules)

    def find_leaves(self, pixels: Pixels, *, references: bool = False) -> Scene:
        """Outline the leaves in a picture and, with `references`, measure its reference squares."""
        with calls.step("find"):
            return self.finder.find(pixels, references=references)

    def segment_leaf(
        self, leaf: Leaf, label: str = "", method: str = "", check_label: bool = False
    ) -> SegmentedLeaf:
        """Label each pixel of a leaf, and look up the rule that grades `label`.

        `check_label` refuses a label that looks like a misspelling of a rule's.
        """
        method = method_named(method)
        rule = self._rules.find(label, method, check=check_label)
        with calls.step("segment"):
            if method == DEFAULT_METHOD:
                return SegmentedLeaf(self.segmenter.segment(leaf), rule, self._model)
            return SegmentedLeaf(Segmentation(WHOLE_PHOTO_METHODS[method](leaf.pixels)), rule)
