"""The thresholds that turn a segmenter's scores into a tissue mask. Its bundle stores them."""

from typing import Self

from pydantic import NonNegativeFloat, PositiveFloat, PositiveInt, ValidationError

from leafscope.errors import SetupError
from leafscope.models.bundle import Bundle
from leafscope.storage.documents import StrictModel


class SegmenterThresholds(StrictModel):
    """A segmenter's post-processing settings.

    The defaults are those of version 0.2.0, whose bundles do not state any.
    """

    most_looks: PositiveInt = 1
    """How many times the network may run on one large leaf."""
    leaf_brightness: PositiveFloat | None = None
    """The green level that each leaf is brought to before the network sees it."""
    colour_weight: NonNegativeFloat = 0
    """The share of each pixel's log-odds that comes from the leaf's pixels of the same colour."""
    colour_offset: float = 0
    """Added to the log-odds of that vote."""
    lesion_centre: float = 2.0
    """The log-odds that some pixel of a lesion must pass."""
    lesion_margin: float = -1.2
    """The log-odds down to which a lesion then extends."""
    taught_centre: float = 1.0
    """Replaces `lesion_centre` under a taught layer, which is less sure of itself."""
    edge_reach: PositiveFloat = 0.04
    """How far past the finder's outline the leaf may reach, over the square root of its area."""
    outline_trust: NonNegativeFloat = 0
    """The log-odds for leaf that a pixel gains by lying well inside the finder's outline."""
    least_overlap: NonNegativeFloat = 0.5
    """Under this intersection over union with the finder's outline, a leaf gets no number."""
    least_leaf_pixels: NonNegativeFloat = 0
    interval_log_odds: NonNegativeFloat = 0
    """The interval spans the percentages got by moving both lesion thresholds this far."""
    interval_padding: NonNegativeFloat | None = None
    """It is then widened by this much in the square root of the percentage. None gives none."""

    def when_taught(self) -> Self:
        """The thresholds to use when a taught correction is applied."""
        return self.model_copy(update={"lesion_centre": self.taught_centre})


def thresholds_of(bundle: Bundle) -> SegmenterThresholds:
    """Read a segmenter's thresholds from its manifest."""
    try:
        return SegmenterThresholds.model_validate(bundle.manifest.thresholds, strict=False)
    except ValidationError as error:
        problem = error.errors()[0]
        raise SetupError(
            f"{bundle.folder} has an unusable threshold {problem['loc'][0]}: {problem['msg']}"
        ) from error
