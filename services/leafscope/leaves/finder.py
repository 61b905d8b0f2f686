"""Finds the leaves in a photo."""

import math
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Self

import cv2
import numpy as np

from leafscope.domain.leaves import Outline, Scene
from leafscope.errors import SetupError
from leafscope.imaging.pixels import Pixels
from leafscope.leaves.background import colour_spread
from leafscope.leaves.network import FinderNetwork, FinderOutput
from leafscope.leaves.separation import area, separate_leaves
from leafscope.leaves.squares import Square, find_squares, stands_alone
from leafscope.leaves.thresholds import FinderThresholds
from leafscope.leaves.zooming import zoom_in
from leafscope.models.bundle import Bundle
from leafscope.models.loading import load


@dataclass(frozen=True)
class Finder:
    """Outlines every leaf on a plain background, and in a field photo only the main leaves.

    Any number of threads may share one.
    """

    bundle: Bundle
    network: FinderNetwork
    limits: FinderThresholds

    @classmethod
    def load(cls, folder: Path | None = None) -> Self:
        """Open the bundle in `folder`, or the shipped one."""
        bundle, runtime = load("detection", folder)
        thresholds = bundle.manifest.thresholds
        if odd := thresholds.keys() ^ {each.name for each in fields(FinderThresholds)}:
            raise SetupError(
                f"the threshold {min(odd)!r} of {bundle.folder} is missing or unknown; train the "
                "finder with this version of Leafscope"
            )
        return cls(
            bundle,
            FinderNetwork(runtime, bundle.manifest.passes[0]),
            FinderThresholds(**thresholds),
        )

    def find(self, pixels: Pixels, *, references: bool = False) -> Scene:
        """Outline the leaves in an upright photo of up to 1024 pixels a side.

        With `references`, also measure the squares that could give its scale.
        """
        overview, limits = self.network.predict(pixels), self.limits
        has_leaves = overview.foliage >= limits.sure_foliage
        # On a uniform background, zoom in even on a doubtful speck: it may be a tiny leaf.
        if (has_leaves and overview.field < limits.field) or (
            colour_spread(pixels, overview.leaf, limits.suspicion) <= limits.even_ground
        ):
            scene = self._on_plain_background(pixels, overview, references)
        else:
            scene = self._in_field(pixels, overview) if has_leaves else Scene()
        if scene.outlines:
            return scene
        return replace(scene, cluttered=overview.foliage >= self.limits.foliage)

    def _in_field(self, pixels: Pixels, output: FinderOutput) -> Scene:
        on_leaves = (output.leaf > self.limits.leaf).view(np.uint8)
        if cv2.mean(output.leaf, on_leaves)[0] < self.limits.second_look:
            output = self.network.average_with_mirror(pixels, output)
        leaves = separate_leaves(output, replace(self.limits, border=self.limits.field_border))
        leaves = _large(leaves, self.limits.least_field_share)
        surest = max((_confidence(each, output) for each in leaves), default=0)
        least = max(self.limits.field_confidence, surest - self.limits.field_margin)
        leaves = [each for each in leaves if _confidence(each, output) >= least]
        close_up = any(area(each) >= self.limits.fills_frame * output.leaf.size for each in leaves)
        return Scene(tuple(leaves), cluttered=not close_up)

    def _on_plain_background(
        self, pixels: Pixels, overview: FinderOutput, references: bool
    ) -> Scene:
        output = zoom_in(self.network, pixels, overview, self.limits)
        if output.foliage < self.limits.sure_foliage:
            return Scene()
        leaves = separate_leaves(output, self.limits)
        leaves = [leaf for leaf in leaves if _confidence(leaf, output) >= self.limits.confidence]
        # Looking for squares is slow, and most calls have no use for them.
        wanted = references or any(map(self._is_boxy, leaves))
        squares = find_squares(pixels, self.limits) if wanted else []
        leaves = [leaf for leaf in leaves if not any(self._is(leaf, each) for each in squares)]
        leaves = _large(leaves, self.limits.least_share)
        usable = [
            square
            for square in squares
            if references
            and stands_alone(square, squares)
            and not any(square.holds(*_centre(x)) for x in leaves)
        ]
        return Scene(
            tuple(leaves),
            square_areas=tuple(each.area for each in usable),
            square_boxes=tuple(each.box for each in usable),
        )

    def _is_boxy(self, leaf: Outline) -> bool:
        """Whether an outline fills as much of the rectangle around it as a square's would."""
        contours, _ = cv2.findContours(leaf.mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        sides = cv2.minAreaRect(np.vstack(contours))[1]
        return area(leaf) >= self.limits.square_cover * math.prod(sides)

    def _is(self, leaf: Outline, square: Square) -> bool:
        """Whether the network outlined this square, as it does one that was cut from a leaf."""
        smaller, larger = sorted((area(leaf), square.area))
        return (
            square.holds(*_centre(leaf))
            and smaller >= self.limits.square_cover * larger
            and self._is_boxy(leaf)
        )


def _confidence(leaf: Outline, output: FinderOutput) -> float:
    return cv2.mean(output.leaf[leaf.box.slices], leaf.mask)[0]


def _large(leaves: list[Outline], least_share: float) -> list[Outline]:
    largest = max(map(area, leaves), default=0)
    return [each for each in leaves if area(each) >= least_share * largest]


def _centre(leaf: Outline) -> tuple[float, float]:
    return leaf.box.left + leaf.box.width / 2, leaf.box.top + leaf.box.height / 2
