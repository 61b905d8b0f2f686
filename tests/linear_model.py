"""Runs the real training loop on a model that learns to add three numbers."""

import keras
import numpy as np
import tensorflow as tf
from rich.progress import Progress

from leafscope_training.engine import devices
from leafscope_training.engine.checkpoints import FolderCheckpoints
from leafscope_training.engine.loop import Trainer
from leafscope_training.recipes.recipe import PassRecipe

QUIET = Progress(disable=True)


class Sums:
    """Random vectors and their sums."""

    varies, draws = True, 0

    def __init__(self, count=50):
        self.count = count

    def __len__(self):
        return self.count

    def draw(self, index, rng):
        self.draws += 1
        vector = rng.normal(size=3).astype(np.float32)
        return vector, vector.sum(keepdims=True)


class OneOutlier(Sums):
    """Small vectors, but for a large one that the second replica gets in the first step."""

    def draw(self, index, rng):
        if index == np.random.default_rng([0, 0]).permutation(self.count)[1]:
            return np.float32([3, 3, 3]), np.float32([9])
        vector = rng.uniform(-0.8, 0.8, size=3).astype(np.float32)
        return vector, vector.sum(keepdims=True)


def loss_and_score(targets, outputs):
    loss = keras.losses.mean_squared_error(targets, outputs)
    return loss, -loss


def fit(
    folder,
    strategy=None,
    stop_after=None,
    policy="float32",
    plain=None,
    *,
    examples=None,
    batch_norm=False,
    **settings,
):
    strategy = strategy or tf.distribute.get_strategy()
    with strategy.scope(), devices.building_in(policy):
        layers = [keras.layers.Dense(1, None, False, "zeros")]
        if batch_norm:  # In a model of its own, as a network's top is.
            layers.insert(0, keras.Sequential([keras.layers.BatchNormalization(momentum=0.5)]))
        model = keras.Sequential([keras.Input((3,)), *layers])
    settings = {"epochs": 6, "batch_size": 8, "learning_rate": 0.2} | settings
    recipe = PassRecipe(network="linear", size=1, **settings)
    checkpoints = FolderCheckpoints(folder)
    trainer = Trainer(
        strategy,
        model,
        loss_and_score,
        recipe,
        examples or Sums(),
        Sums(),
        polish=plain or Sums(),
        checkpoints=checkpoints,
        seed=0,
    )
    epochs = []
    for epoch in trainer.epochs(QUIET):
        epochs.append(epoch)
        if epoch.number == stop_after:
            break
    return epochs, np.concatenate([each.ravel() for each in model.get_weights()])


def split_the_cpu():
    cpu = tf.config.list_physical_devices("CPU")[0]
    tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)


def fit_on_two(folder, **settings):
    strategy = devices.local_strategy("CPU")
    assert strategy.num_replicas_in_sync == 2
    return fit(folder, strategy, **settings)


def workers_all_reduce(gpus):
    """The name of the all-reduce that a worker's strategy was asked for."""
    return devices.worker_strategy(gpus).extended._communication_options.implementation.name
