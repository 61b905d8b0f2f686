"""Builds the optimiser and learning-rate schedule that a recipe asks for."""

import keras
from keras import ops
from keras.optimizers import schedules

from leafscope_training.recipes.recipe import PassRecipe

_WARMUP_SHARE = 0.05


def optimizer_for(recipe: PassRecipe, epoch_steps: int) -> keras.Optimizer:
    """Build the recipe's optimiser, with a schedule sized for `epoch_steps` steps an epoch."""
    steps = epoch_steps * recipe.epochs
    rate = _schedule(recipe.schedule, recipe.learning_rate, steps)
    if polish := recipe.polish:
        later = _schedule(recipe.schedule, polish.learning_rate, epoch_steps * polish.epochs)
        rate = _InTurn(rate, later, steps)
    kind, momentum = {
        "adamw": (keras.optimizers.AdamW, "beta_1"),
        "adam": (keras.optimizers.Adam, "beta_1"),
        "sgd": (keras.optimizers.SGD, "momentum"),
        "rmsprop": (keras.optimizers.RMSprop, "momentum"),
    }[recipe.optimizer]
    optimizer = kind(rate, weight_decay=recipe.weight_decay, **{momentum: recipe.momentum})
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimizer


def _schedule(kind: str, rate: float, steps: int) -> schedules.LearningRateSchedule:
    if kind == "constant":
        return schedules.ExponentialDecay(rate, steps, decay_rate=1.0)
    warmup = int(steps * _WARMUP_SHARE)
    return schedules.CosineDecay(
        rate / 100, steps - warmup, warmup_target=rate, warmup_steps=warmup
    )


class _InTurn(schedules.LearningRateSchedule):  # type: ignore[misc]
    def __init__(
        self,
        first: schedules.LearningRateSchedule,
        second: schedules.LearningRateSchedule,
        change: int,
    ) -> None:
        self._first, self._second, self._change = first, second, change

    def __call__(self, step: keras.KerasTensor) -> keras.KerasTensor:
        later = self._second(ops.maximum(step - self._change, 0))
        return ops.where(step < self._change, self._first(step), later)
