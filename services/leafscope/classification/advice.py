"""Writes the `reason` of a result: why there is no answer, what is known, and what to try."""

from collections.abc import Sequence

from leafscope.classification.decision import Decision
from leafscope.domain.findings import Doubt
from leafscope.domain.leaves import Specimen
from leafscope.imaging.quality import quality_problem
from leafscope.models.manifest import Label

RETAKE = "Photograph one leaf, close up, on a plain background."
ADD_PHOTOS = (
    "Photograph several of the plant's leaves, one to a photo, and diagnose them as one plant."
)
NAME_THE_CROP = "Name the crop, if the model covers it."
_ASK = "Have a specialist look at the plant."
_UNFAMILIAR = "This is unlike the leaves that the model knows. Check that it covers the crop."
_FIXED = {
    Doubt.NONE: "",
    Doubt.NO_LEAF: "No leaf was recognised. Photograph one leaf, close up.",
    Doubt.WEAK_LABEL: (
        "The model has not proved reliable on this condition. Have a specialist confirm it."
    ),
    Doubt.OTHER_CROP: "The leaf looks like another crop than the one named. Check the name.",
    Doubt.NO_SINGLE_LEAF: (
        f"No disease was seen, but no single leaf could be examined either. {RETAKE}"
    ),
    Doubt.PHOTOS_DISAGREE: (
        "The photos show different crops or diseases. Check that they are of one plant, and read "
        "each photo's own result."
    ),
}


def reason_for(
    decision: Decision, labels: Sequence[Label], specimen: Specimen | None, hinted: bool
) -> str:
    """Say why a result is uncertain, and what to do next.

    `specimen` is None for a whole plant. `hinted` means that the user named the crop.
    """
    if decision.doubt in _FIXED:
        return _FIXED[decision.doubt]
    step = _ASK
    if specimen is not None:
        step = RETAKE if specimen.cluttered or specimen.leaf is None else ADD_PHOTOS
    if decision.doubt == Doubt.UNFAMILIAR:
        return f"{_UNFAMILIAR} {step}"

    crop = decision.sure_crop.replace("_", " ")
    if decision.doubt == Doubt.UNKNOWN_DISEASE:
        return f"This is {crop}, and diseased, but no known disease fits it clearly. {_ASK}"
    if crop:
        sure = f"This is {crop}" + ", and diseased" * decision.sure_diseased
        guess = labels[decision.ranking[0]].display_name
        return f"{sure}, but the best guess ({guess}) is not likely enough. {step}"
    naming = "" if hinted else f" {NAME_THE_CROP}"
    if decision.sure_diseased:
        return f"The leaf is diseased, but no one label is likely enough. {step}{naming}"
    return f"No one label is likely enough. {step}{naming}"


def flaw_in(specimen: Specimen) -> str:
    """Describe the specimen's quality problem, such as darkness, or return "" if it has none."""
    found = quality_problem(specimen.frame)
    if specimen.leaf is not None and specimen.leaf.pixels.shape == specimen.frame.shape:
        return found.replace("The photo", "The photo of this leaf", 1)
    return found
