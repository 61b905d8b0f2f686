"""The search space file: which settings a search varies, and in which order it narrows them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import Field, PositiveInt, ValidationError, model_validator

from leafscope.errors import SetupError
from leafscope.storage.documents import StrictModel
from leafscope_training.recipes.recipe import PassRecipe, Recipe
from leafscope_tuning.dimensions import Dimension, Value

PAPER = Path(__file__).with_name("paper.yaml")
_NOT_SEARCHABLE = {"name", "options", "epochs", "polish", "serving_size", "views"}
_WHOLE = {"size", "batch_size", "field_repeats", "per_class"}
_OPTION = "options."


class Space(StrictModel):
    """A search space, with the number and length of its trials."""

    format_version: Literal[1]
    epochs: PositiveInt
    """The epochs of a trial that is not stopped early."""
    trials: Annotated[int, Field(ge=1, le=1000)]
    """The number of trials in each round."""
    dimensions: dict[str, Dimension] = Field(min_length=1)
    narrow: list[list[str]] = Field(default=[], max_length=20)
    """For each round but the last, the dimensions that are narrowed after it."""
    stop_early: bool = True
    pass_name: str = ""
    """The recipe's pass to search; by default its last."""

    @model_validator(mode="after")
    def _names_are_known(self) -> Self:
        keys = [key for key in PassRecipe.model_fields if key not in _NOT_SEARCHABLE]
        for name in self.dimensions:
            if name not in keys and not name.startswith(_OPTION):
                raise ValueError(
                    f"{name} cannot be searched; use {', '.join(keys)} or options.NAME"
                )
        if strays := {name for names in self.narrow for name in names} - set(self.dimensions):
            raise ValueError(f"`narrow` names {min(strays)}, which is not in `dimensions`")
        return self

    @property
    def all_trials(self) -> int:
        """The number of trials in all rounds together."""
        return self.trials * (len(self.narrow) + 1)

    def pass_in(self, recipe: Recipe) -> PassRecipe:
        """Find the recipe's pass to search, and check that every dimension is valid for it."""
        found = [each for each in recipe.passes if self.pass_name in ("", each.name)]
        if not found or recipe.task == "generation":
            raise SetupError(
                f"{recipe.name} has no pass {self.pass_name} that validation can judge"
            )
        # Keys that depend on `augment` count where the search may turn it on.
        widest = found[-1].model_copy(
            update={"augment": True} if "augment" in self.dimensions else {}
        )
        for name, dimension in self.dimensions.items():
            if reason := widest.ignored_keys(recipe.task).get(name):
                raise SetupError(f"{name} has no effect {reason}; remove it from the space")
            if dimension.log and (name.startswith(_OPTION) or name in _WHOLE):
                raise SetupError(f"{name} takes whole numbers; give it `choices` or a `step`")
            for value in dimension.extremes:
                try:
                    with_settings(found[-1], {name: value})
                except ValidationError as error:
                    raise SetupError(
                        f"{name} cannot be {value}: {error.errors()[0]['msg']}"
                    ) from error
        return found[-1].lasting(self.epochs)


def with_settings(recipe: PassRecipe, settings: Mapping[str, Value]) -> PassRecipe:
    """Return a copy of the pass with a trial's settings in place of its own."""
    fields = recipe.model_dump()
    for name, value in settings.items():
        (fields["options"] if name.startswith(_OPTION) else fields)[name.removeprefix(_OPTION)] = (
            value
        )
    return PassRecipe.model_validate(fields)


def paper_recipe() -> Recipe:
    """The default recipe to search: the 14-DCNN, as in its paper."""
    network = PassRecipe(network="dcnn", size=128, epochs=1, optimizer="sgd", schedule="constant")
    return Recipe(format_version=1, name="dcnn-tuned", passes=[network])
