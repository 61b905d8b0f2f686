"""Builds the network that a recipe names."""

import inspect
import re
from collections.abc import Callable
from pkgutil import resolve_name

from leafscope.errors import SetupError
from leafscope_training.networks.network import Network
from leafscope_training.recipes.recipe import PassRecipe

NETWORKS = {
    "alexnet": "comparison",
    "dcgan": "dcgan",
    "dcnn": "dcnn",
    "dinov2_attention": "attention",
    "dinov2_small": "dinov2",
    "efficientnet_lite0": "efficientnet",
    "efficientnet_pooled": "efficientnet",
    "inception_v3": "comparison",
    "leaf_finder": "finder",
    "resnet50": "comparison",
    "tissue_unet": "tissues",
    "unet": "unet",
    "vgg16": "comparison",
    "vgg16_stages": "comparison",
}
"""For each network, the module in this folder that has a function of the network's name."""


def build(recipe: PassRecipe, classes: int, size: int) -> Network:
    """Build the recipe's network with an untrained top, and check its options."""
    if recipe.network not in NETWORKS:
        raise SetupError(
            f"there is no network {recipe.network!r}; choose from {', '.join(NETWORKS)}"
        )
    builder: Callable[..., Network] = resolve_name(
        f"{__package__}.{NETWORKS[recipe.network]}:{recipe.network}"
    )
    known = list(inspect.signature(builder).parameters)[3:]
    if unknown := set(recipe.options) - set(known):
        raise SetupError(
            f"{recipe.network} has no option {min(unknown)!r}; it has {', '.join(known) or 'none'}"
        )
    try:
        return builder(size, classes, recipe.dropout, **recipe.options)
    except ValueError as error:
        cause = str(error).partition("Arguments received")[0]  # Keras goes on to list tensors.
        cause = " ".join(re.sub(r"\x1b\[\d+m", "", cause).split())
        raise SetupError(f"{recipe.network} cannot be built at size {size}: {cause}") from error
