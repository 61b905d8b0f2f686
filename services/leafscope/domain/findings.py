"""The classifier's options, results and description. The protos document each field for users."""

from dataclasses import dataclass
from enum import IntEnum


class Outcome(IntEnum):
    """The kind of result that the classifier gave. The numbers match the protos' `Outcome`."""

    DISEASED = 1
    HEALTHY = 2
    NO_LEAF = 3
    UNCERTAIN = 4


class Doubt(IntEnum):
    """Why the classifier gave no answer. The numbers match the protos' `Doubt`."""

    NONE = 0
    NO_LEAF = 1
    POOR_PHOTO = 2
    UNFAMILIAR = 3
    AMBIGUOUS = 4
    WEAK_LABEL = 5
    OTHER_CROP = 6
    LESIONS_ON_HEALTHY = 7
    UNKNOWN_DISEASE = 8
    NO_SINGLE_LEAF = 9
    PHOTOS_DISAGREE = 10


@dataclass(frozen=True)
class Prediction:
    """One label and its calibrated probability."""

    label: str
    probability: float
    display_name: str
    pathogen: str = ""
    lesion_area_applies: bool = True


@dataclass(frozen=True)
class DriftRanks:
    """How unusual a leaf is among the validation photos. For leaves like those, each rank is spread
    evenly from 0 to 1."""

    distance: float
    """The share of validation photos that lie nearer to the training photos."""
    uncertainty: float
    """The share of validation photos that the classifier was surer of."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """The classifier's result for one leaf, one photo or one plant."""

    outcome: Outcome
    predictions: tuple[Prediction, ...]
    """The best first. Never empty."""
    doubt: Doubt = Doubt.NONE
    reason: str = ""
    passes: tuple[str, ...] = ()
    model: str = ""
    sure_crop: str = ""
    """The crop, where the classifier is sure of it, even with no answer."""
    sure_diseased: bool = False
    """Whether it is sure that the leaf is diseased, even if it cannot name the disease."""
    evidence: tuple[float, ...] = ()
    """The classifier's own encoding of its probabilities, for combining a plant's photos."""
    drift: DriftRanks | None = None
    """Absent for a whole plant, and where the bundle has no drift reference."""


@dataclass(frozen=True, kw_only=True)
class ClassifyOptions:
    """The options of a classification: a crop hint, fast mode, and how many labels to list."""

    crop: str = ""
    fast: bool = False
    max_predictions: int = 0


@dataclass(frozen=True)
class Occlusion:
    """An occlusion map: how the classifier's output changes as each patch is hidden in turn."""

    grid_size: int
    log_odds_drops: tuple[float, ...]
    feature_changes: tuple[float, ...]
    overlay_jpeg: bytes
    method: str
    """Where the patches were hidden: from the network's `attention`, or by `occlusion`."""


@dataclass(frozen=True, kw_only=True)
class LabelDescription:
    """One label that the classifier can give."""

    label: str
    display_name: str
    pathogen: str = ""
    lesion_area_applies: bool = True
    answerable: bool = True
    cause: str = ""
    signs: str = ""
    look_alikes: tuple[str, ...] = ()


@dataclass(frozen=True)
class CropDescription:
    """One crop that the classifier knows, with the other names that a caller may give for it."""

    crop: str
    other_names: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class ModelDescription:
    """A classifier's name, passes, labels and crops."""

    model: str
    passes: tuple[str, ...]
    labels: tuple[LabelDescription, ...]
    crops: tuple[CropDescription, ...] = ()
