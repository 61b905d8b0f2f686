"""A bundle's manifest.json: everything there is to know about one trained model."""

from typing import Annotated, Any, Final, Literal, Self

from pydantic import Field, PositiveInt, model_validator

from leafscope.storage.documents import StrictModel

Name = Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]*$")]
TaskName = Literal["detection", "classification", "segmentation", "generation"]
Views = Literal["photo", "leaf"]
"""What a classifier's pass is shown: the whole photo, or the leaf cut out and any clutter too."""
NEVER: Final = 2.0
"""A threshold that no probability reaches."""
FORMAT_VERSION: Final = 3
"""Versions 2 and 3 only add keys, so an earlier manifest is read as it is."""


class Label(StrictModel):
    """One of a model's output classes, with its description."""

    label: str
    display_name: str
    pathogen: str = ""
    lesion_area_applies: bool = True
    answerable: bool = True
    """Whether a classifier may answer with it, or a generator draws it well enough."""
    cause: str = ""
    """The kind of cause, such as fungus, bacterium, virus or insect."""
    signs: str = ""
    """What to look for on the plant, to confirm it."""
    look_alikes: tuple[str, ...] = ()
    """The labels that the classifier most often confuses with it."""


class Calibration(StrictModel):
    """The weights and thresholds for the passes up to this one, on photos of one setting."""

    weights: list[float]
    """Each pass's logits are multiplied by its weight, summed, and put through softmax."""
    answer_from: float
    """The least probability that gives an answer."""
    familiar_to: float
    """The greatest distance from the training photos that gives an answer."""
    settle_from: float
    """The least probability at which the later passes are skipped."""
    answer_from_by_label: dict[str, float] = {}
    """Replaces `answer_from` for labels that were taught later."""
    healthy_from: float = 0
    """The least probability, of all healthy labels together, that gives the answer "healthy"."""
    healthy_to: float = 2
    """The greatest distance that gives that answer. No cosine distance is over 2."""
    crop_from: float = NEVER
    """The least probability, of a crop's labels together, at which the crop is sure."""
    diseased_from: float = NEVER
    """The least probability, of all diseases together, at which a leaf is surely diseased."""
    plant_exponent: float = 0
    """N photos of one plant count as N ** `plant_exponent` independent ones."""


class DriftReference(StrictModel):
    """Evenly spaced quantiles of what the passes up to this one gave for the validation photos."""

    photos: PositiveInt
    distances: list[float] = Field(min_length=1)
    """From the nearest prototype."""
    confidences: list[float] = Field(min_length=1)
    """The probability of the best label."""


class Encoder(StrictModel):
    """A frozen, pretrained network in a file of its own, whose output a pass takes as input."""

    file: str = Field(pattern=r"^[a-z0-9][a-z0-9_-]*\.tflite$")
    input_size: PositiveInt
    repository: str
    """Where on Hugging Face its weights come from."""
    revision: str


class Pass(StrictModel):
    """One network. Its files in the bundle start with its name."""

    name: Name
    input_size: PositiveInt
    """Pixels a side, or the length of a generator's input."""
    input_scaling: Literal["rgb_0_255"] = "rgb_0_255"
    parameters: int
    calibrations: dict[str, Calibration] = {}
    """By setting, such as lab and field. A segmenter has none."""
    encoder: Encoder | None = None
    views: Views = "photo"
    teachable: bool = False
    """Whether the bundle holds its last layer, and a sample of training features, as arrays."""
    drift_reference: DriftReference | None = None
    """What a server compares its traffic with. Bundles before format version 3 have none."""

    @property
    def prototypes_file(self) -> str:
        return f"{self.name}.prototypes.npz"

    @property
    def last_layer_file(self) -> str:
        return f"{self.name}.last_layer.npz"

    @property
    def sample_file(self) -> str:
        return f"{self.name}.sample.npz"

    @property
    def tflite_files(self) -> list[str]:
        """The files that run the pass, in order."""
        return [*([self.encoder.file] if self.encoder else []), f"{self.name}.tflite"]


class Manifest(StrictModel):
    """A bundle's manifest: the model's labels, networks, thresholds, recipe and checksums."""

    format_version: Literal[1, 2, 3]
    name: Name
    version: PositiveInt
    task: TaskName
    labels: list[Label] = Field(min_length=2)
    passes: list[Pass] = Field(min_length=1)
    recipe: dict[str, Any]
    data_digest: str
    thresholds: dict[str, float] = {}
    """The limits with which a finder's or a segmenter's outputs become masks."""
    figures: dict[str, float] = {}
    """Measured on the validation split."""
    checksums: dict[str, str] = {}
    """SHA-256 of each other file, by its path in the bundle."""

    @property
    def title(self) -> str:
        """The name and version, as results give them."""
        return f"{self.name}/{self.version}"

    @model_validator(mode="after")
    def _a_weight_for_each_pass(self) -> Self:
        for count, each in enumerate(self.passes, start=1):
            if any(len(c.weights) != count for c in each.calibrations.values()):
                raise ValueError(f"pass {each.name} needs {count} calibration weights")
        return self
