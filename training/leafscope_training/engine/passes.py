"""Sets up the training of one of a recipe's networks (a pass): its model, examples and trainer."""

import hashlib
from collections.abc import Set
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope.execution.parallel import in_parallel
from leafscope_training.engine import devices
from leafscope_training.engine.cache import CachedExamples, Transform, drawn
from leafscope_training.engine.checkpoints import Checkpoints, FolderCheckpoints
from leafscope_training.engine.examples import Examples, Indices, SomeExamples
from leafscope_training.engine.loop import Trainer
from leafscope_training.engine.task import Task, TrainedPass
from leafscope_training.networks import whitening
from leafscope_training.networks.network import Network
from leafscope_training.networks.registry import build
from leafscope_training.recipes.recipe import PassRecipe

_SHAPE_THE_PIXELS = {"size", "views", "augment", "plain_views", "field_repeats", "per_class"}
_SHAPE_THE_TRUNK = _SHAPE_THE_PIXELS | {"network", "precision"}
_SHAPE_THE_WEIGHTS = PassRecipe.model_fields.keys() - {"name", "serving_size", "precision"}


@dataclass(frozen=True)
class PassJob:
    """Everything that a process needs to train one pass.

    Caches and checkpoints lie in folders named by a hash of the settings that they depend on, so a
    run resumes, and a changed recipe never reuses stale work.
    """

    recipe: PassRecipe
    task: Task
    seed: int
    out: Path

    @property
    def checkpoints(self) -> FolderCheckpoints:
        return FolderCheckpoints(self._folder("checkpoints", _SHAPE_THE_WEIGHTS))

    def start(
        self,
        progress: Progress,
        strategy: tf.distribute.Strategy | None = None,
        checkpoints: Checkpoints | None = None,
    ) -> tuple[TrainedPass, Trainer]:
        """Build the network, fill its cache, and return it with a trainer for the epochs left."""
        strategy = strategy or devices.local_strategy()
        self.task.work_in(self.out / "work")
        network = self._fresh_network(strategy)
        encode, folder = self._encoding(network)
        train, val = self._examples(encode, folder, progress)
        trainer = self._trainer(strategy, network, train, val, checkpoints or self.checkpoints)

        def retrain(indices: Indices) -> Network:
            fresh = self._fresh_network(strategy)
            if fresh.whitening is not None and network.whitening is not None:
                fresh.whitening.set_weights(network.whitening.get_weights())
            kept = FolderCheckpoints(self._folder("fold", _SHAPE_THE_WEIGHTS, indices.tolist()))
            some = SomeExamples(train, indices)
            for _ in self._trainer(strategy, fresh, some, val, kept).epochs(progress):
                pass
            return fresh

        return TrainedPass(self.recipe, network, train, retrain, encode), trainer

    def _fresh_network(self, strategy: tf.distribute.Strategy) -> Network:
        keras.utils.set_random_seed(self.seed)
        with strategy.scope(), devices.building_in(devices.best_policy()):
            return build(self.recipe, len(self.task.labels), self.recipe.size)

    def _trainer(
        self,
        strategy: tf.distribute.Strategy,
        network: Network,
        train: Examples,
        val: Examples,
        checkpoints: Checkpoints,
    ) -> Trainer:
        recipe = self.recipe
        with strategy.scope(), devices.building_in(devices.best_policy()):
            model = network.after_cache if recipe.cache_trunk else network.full_model()
        return Trainer(
            strategy,
            model,
            partial(self.task.loss_and_score, recipe),
            recipe,
            train,
            val,
            polish=self.task.polish_examples(recipe) if recipe.polish else train,
            checkpoints=checkpoints,
            seed=self.seed,
            xla=network.xla,
        )

    def _encoding(self, network: Network) -> tuple[Transform, Path]:
        """Return the function applied to each image before caching, and the cache's folder."""
        recipe = self.recipe
        if not recipe.cache_trunk:
            if network.whitening is not None:
                raise SetupError(f"{recipe.network} needs `cache_trunk: true`")
            return np.asarray, self._folder("pixels", _SHAPE_THE_PIXELS)
        if network.trunk is None:
            raise SetupError(f"{recipe.network} has no frozen trunk; remove cache_trunk")
        trunk = devices.frozen(network, recipe.precision)
        shape = network.trunk.count_params(), network.trunk.output_shape
        folder = self._folder("trunk", _SHAPE_THE_TRUNK, shape)
        if network.whitening is None:
            return trunk, folder
        if not (path := folder / "whitening.npz").exists():
            examples = self.task.train_examples(recipe)
            first = range(min(whitening.SAMPLE, len(examples)))
            sample = in_parallel(partial(drawn, examples, self.seed, trunk), first)
            tokens = np.stack([tokens for tokens, _ in sample])
            whitening.Whitening.fit(tokens, network.whitening.output_shape[-1]).save(path)
        whiten = whitening.Whitening.load(path)
        network.whitening.set_weights(list(vars(whiten).values()))
        return lambda image: whiten(np.asarray(trunk(image))), folder

    def _examples(self, encode: Transform, folder: Path, progress: Progress) -> list[Examples]:
        recipe = self.recipe
        splits = {"train": self.task.train_examples(recipe), "val": self.task.val_examples(recipe)}
        vary = {"train": self.task.vary_cached if recipe.cache_trunk else None, "val": None}
        return [
            each
            if each.varies and not recipe.cache_trunk
            else CachedExamples(each, folder / split, self.seed, progress, encode, vary[split])
            for split, each in splits.items()
        ]

    def _folder(self, kind: str, fields: Set[str], detail: object = "") -> Path:
        chosen = self.recipe.model_dump_json(include=set(fields), exclude_defaults=True)
        settings = f"{chosen} {self.seed} {self.task.data_digest} {detail}"
        return self.out / "work" / f"{kind}-{hashlib.sha256(settings.encode()).hexdigest()[:12]}"
