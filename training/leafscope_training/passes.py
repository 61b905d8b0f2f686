"""Training one pass of a recipe, in a work folder that lets it resume."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import keras
import tensorflow as tf
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope_training.examples import Examples
from leafscope_training.loop import Trainer
from leafscope_training.networks.network import Network
from leafscope_training.networks.registry import build
from leafscope_training.recipe import PassRecipe
from leafscope_training.task import Task
from leafscope_training.trunk_cache import CachedTrunk

_SHAPE_THE_CACHE = {"network", "size", "augment", "field_repeats", "per_class"}
_SHAPE_THE_WEIGHTS = PassRecipe.model_fields.keys() - {"name", "serving_size", "precision"}


@dataclass(frozen=True)
class TrainedPass:
    """A trained network, and the part of it that takes `examples`."""

    recipe: PassRecipe
    network: Network
    model: keras.Model
    examples: Examples


def train_pass(
    recipe: PassRecipe, task: Task, work: Path, seed: int, progress: Progress
) -> TrainedPass:
    """Train what is left to train. Work is filed by its settings, so none is wrongly reused."""

    def folder(kind: str, fields: Set[str], detail: object = "") -> Path:
        settings = (
            f"{recipe.model_dump_json(include=set(fields))} {seed} {task.data_digest} {detail}"
        )
        return work / f"{kind}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}"

    keras.utils.set_random_seed(seed)
    several_gpus = len(tf.config.list_logical_devices("GPU")) > 1
    strategy = tf.distribute.MirroredStrategy() if several_gpus else tf.distribute.get_strategy()
    with strategy.scope():
        network = build(recipe, len(task.labels), recipe.size)
        model = network.top if recipe.cache_trunk else network.whole()

    train, val = task.train_examples(recipe), task.val_examples(recipe)
    if recipe.cache_trunk:
        if network.trunk is None:
            raise SetupError(f"{recipe.network} has no frozen trunk; remove cache_trunk")
        cache = folder("trunk", _SHAPE_THE_CACHE, network.trunk.count_params())
        train = CachedTrunk(network, train, cache / "train", seed, progress)
        val = CachedTrunk(network, val, cache / "val", seed, progress)

    trainer = Trainer(
        strategy,
        model,
        partial(task.loss, recipe),
        recipe,
        train,
        val,
        folder=folder("checkpoints", _SHAPE_THE_WEIGHTS),
        seed=seed,
        xla=network.xla,
    )
    for epoch in trainer.epochs(progress):
        progress.console.print(
            f"{recipe.name}, epoch {epoch.number} of {recipe.epochs}: "
            f"loss {epoch.train_loss:.4f}, val loss {epoch.val_loss:.4f}"
        )
    return TrainedPass(recipe, network, model, train)
