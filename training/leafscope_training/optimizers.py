"""The optimiser and learning-rate schedule that a recipe asks for."""

import keras

from leafscope_training.recipe import PassRecipe

_WARMUP_SHARE = 0.05


def optimizer_for(recipe: PassRecipe, steps: int) -> keras.Optimizer:
    """The optimiser for a run of `steps` steps."""
    rate = recipe.learning_rate
    if recipe.schedule == "cosine":
        warmup = int(steps * _WARMUP_SHARE)
        rate = keras.optimizers.schedules.CosineDecay(
            rate / 100, steps - warmup, warmup_target=rate, warmup_steps=warmup
        )
    kind, momentum = {
        "adamw": (keras.optimizers.AdamW, "beta_1"),
        "adam": (keras.optimizers.Adam, "beta_1"),
        "sgd": (keras.optimizers.SGD, "momentum"),
        "rmsprop": (keras.optimizers.RMSprop, "momentum"),
    }[recipe.optimizer]
    optimizer = kind(rate, weight_decay=recipe.weight_decay, **{momentum: recipe.momentum})
    optimizer.exclude_from_weight_decay(var_names=["bias", "gamma", "beta"])
    return optimizer
