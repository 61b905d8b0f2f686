"""The recipe file: everything that decides how a model is trained."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from leafscope.errors import SetupError
from leafscope.models.manifest import Name, TaskName, Views
from leafscope.storage.documents import StrictModel

Share = Annotated[float, Field(ge=0, lt=1)]
_OTHER_TASKS = {
    "leaf_finder": "detection",
    "tissue_unet": "segmentation",
    "unet": "segmentation",
    "dcgan": "generation",
}
_FOR_CLASSIFIERS = {
    "label_smoothing",
    "health_weight",
    "augment",
    "plain_views",
    "field_repeats",
    "polish",
    "views",
}
_IGNORED_BY: dict[TaskName, set[str]] = {
    "classification": set(),
    "detection": {*_FOR_CLASSIFIERS, "labels", "abstention"},
    "segmentation": {*_FOR_CLASSIFIERS, "per_class", "labels", "abstention"},
    "generation": {*_FOR_CLASSIFIERS, "cache_trunk", "serving_size", "abstention"},
}
"""The keys, of a recipe or of its passes, that each task does not read."""


class Polish(StrictModel):
    """Final fine-tuning epochs, with their own learning rate and less augmentation."""

    epochs: PositiveInt
    learning_rate: PositiveFloat
    plain_share: Share = 0.65


class PassRecipe(StrictModel):
    """The settings of one network (a pass) and of its training."""

    name: Name = "main"
    network: str
    options: dict[str, int] = {}
    size: PositiveInt
    serving_size: PositiveInt | None = None
    precision: Literal["float32", "float16", "int8"] = "float16"

    epochs: PositiveInt
    batch_size: PositiveInt = 32
    optimizer: Literal["adamw", "adam", "sgd", "rmsprop"] = "adamw"
    learning_rate: PositiveFloat = 1e-3
    schedule: Literal["cosine", "constant"] = "cosine"
    momentum: Share = 0.9
    weight_decay: Share = 0
    dropout: Share = 0
    label_smoothing: Share = 0
    health_weight: float = Field(default=0, ge=0)

    views: Views = "photo"
    augment: bool = False
    plain_views: bool = False
    cache_trunk: bool = False
    field_repeats: PositiveInt = 1
    per_class: PositiveInt | None = None
    polish: Polish | None = None

    @model_validator(mode="after")
    def _polish_has_fresh_views(self) -> Self:
        if self.polish and (self.cache_trunk or not self.augment):
            raise ValueError("`polish` needs `augment`, and no `cache_trunk`")
        return self

    @model_validator(mode="after")
    def _leaf_views_are_random(self) -> Self:
        if self.views == "leaf" and (self.polish or not self.augment):
            raise ValueError("`views: leaf` needs `augment`, and no `polish`")
        return self

    def ignored_keys(self, task: TaskName) -> dict[str, str]:
        """The keys that would change nothing about this pass, each with the reason."""
        ignored = {} if self.augment else {"plain_views": "without `augment`"}
        return ignored | dict.fromkeys(_IGNORED_BY[task], f"with `task: {task}`")

    def lasting(self, epochs: int) -> Self:
        """Return a copy that trains for exactly `epochs` epochs, with no `polish` after them."""
        return self.model_copy(update={"epochs": epochs, "polish": None})

    @property
    def all_epochs(self) -> int:
        return self.epochs + (self.polish.epochs if self.polish else 0)


class Abstention(StrictModel):
    """What a classifier's thresholds must achieve on the validation split."""

    precision: Share = 0.95
    precision_by_setting: dict[str, Share] = {}
    least_probability: Share = 0.8
    settled_precision: Share = 0.995
    settled_precision_by_setting: dict[str, Share] = {}
    other_crops_answered: Share = 0.1
    partial_precision: Share = 0.97
    """For the findings that stand without an answer: the crop, and that a leaf is diseased."""

    folds: int = Field(default=0, ge=0, le=20)
    """How many more networks are trained, each without some sources and diseases."""
    new_source_precision: Share = 0.9
    untaught_answered: Share = 0.1
    untaught_called_healthy: Share = 0.02

    @field_validator("folds")
    @classmethod
    def _leaves_something_to_train_on(cls, folds: int) -> int:
        if folds == 1:
            raise ValueError("one fold would leave out every source; give 0, or 2 or more")
        return folds

    def ignored_keys(self) -> dict[str, str]:
        """The keys that would change nothing, each with the reason."""
        if self.folds:
            keys = ("precision_by_setting", "settled_precision_by_setting")
            return dict.fromkeys(keys, "with `folds`")
        with_folds = ("new_source_precision", "untaught_answered", "untaught_called_healthy")
        return dict.fromkeys(with_folds, "without `folds`")

    def precision_in(self, setting: str) -> float:
        return self.precision_by_setting.get(setting, self.precision)

    def settled_precision_in(self, setting: str) -> float:
        return self.settled_precision_by_setting.get(setting, self.settled_precision)


class Recipe(StrictModel):
    """A whole model: one pass, or several from the quickest to the deepest."""

    format_version: Literal[1]
    name: Name
    version: PositiveInt = 1
    task: TaskName = "classification"
    seed: int = Field(default=0, ge=0)
    labels: list[str] = []
    """The labels to train on, where that is not all of the dataset's."""
    passes: list[PassRecipe] = Field(min_length=1)
    abstention: Abstention = Abstention()

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a recipe file, refusing any key that is set but would have no effect.

        A key at its default is accepted, since the recipes that Leafscope writes list them all.
        """
        recipe = super().load(path)
        for each in recipe.passes:
            parts = (recipe, recipe.abstention, each)
            given = {key for part in parts for key in part.model_dump(exclude_defaults=True)}
            ignored = recipe.abstention.ignored_keys() | each.ignored_keys(recipe.task)
            if key := min(given & set(ignored), default=""):
                raise SetupError(f"{path}: `{key}` has no effect {ignored[key]}; remove it")
        return recipe

    @model_validator(mode="after")
    def _networks_suit_the_task(self) -> Self:
        for each in self.passes:
            if (task := _OTHER_TASKS.get(each.network, self.task)) != self.task:
                raise ValueError(f"{each.network} needs `task: {task}`")
        return self

    @model_validator(mode="after")
    def _folds_train_on_a_cache(self) -> Self:
        if self.abstention.folds and not all(each.cache_trunk for each in self.passes):
            raise ValueError("`folds` trains each pass again, so give every pass `cache_trunk`")
        return self

    @field_validator("passes")
    @classmethod
    def _names_differ(cls, passes: list[PassRecipe]) -> list[PassRecipe]:
        if len({each.name for each in passes}) < len(passes):
            raise ValueError("give each pass a name of its own")
        return passes
