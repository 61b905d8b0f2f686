import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope_training.loop import Trainer
from leafscope_training.networks.network import Network
from leafscope_training.recipe import PassRecipe
from leafscope_training.trunk_cache import CachedTrunk

QUIET = Progress(disable=True)


class Sums:
    """Random vectors and their sums."""

    draws = 0

    def __len__(self):
        return 50

    def draw(self, index, rng):
        self.draws += 1
        vector = rng.normal(size=3).astype(np.float32)
        return vector, vector.sum(keepdims=True)


def fit(folder, strategy=None, stop_after=None, **settings):
    strategy = strategy or tf.distribute.get_strategy()
    with strategy.scope():
        model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, None, False, "zeros")])
    settings = {"epochs": 6, "batch_size": 8, "learning_rate": 0.2} | settings
    recipe = PassRecipe(network="linear", size=1, **settings)
    loss = keras.losses.mean_squared_error
    trainer = Trainer(strategy, model, loss, recipe, Sums(), Sums(), folder=folder, seed=0)
    numbers = []
    for epoch in trainer.epochs(QUIET):
        numbers.append(epoch.number)
        if epoch.number == stop_after:
            break
    return numbers, model.get_weights()[0].ravel()


@pytest.mark.parametrize("optimizer", ["adamw", "sgd", "rmsprop"])
def test_it_learns(tmp_path, optimizer):
    rate = 0.2 if optimizer == "adamw" else 0.05
    _, weights = fit(tmp_path, optimizer=optimizer, learning_rate=rate, epochs=15)
    assert weights == pytest.approx([1, 1, 1], abs=0.05)


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(tmp_path):
    fit(tmp_path / "broken", stop_after=2)
    numbers, weights = fit(tmp_path / "broken")
    assert numbers == [3, 4, 5, 6]
    assert (weights == fit(tmp_path / "unbroken")[1]).all()


def test_two_replicas_match_one_on_the_same_global_batch(tmp_path):
    # Devices can be split only before TensorFlow starts, so this needs a process of its own.
    script = f"""
import runpy, numpy as np, tensorflow as tf
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
fit = runpy.run_path({__file__!r})["fit"]
two = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
np.save("two.npy", fit("two", two, optimizer="sgd", learning_rate=0.01, epochs=2)[1])
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    _, one = fit(tmp_path / "one", optimizer="sgd", learning_rate=0.01, epochs=2)
    assert np.load(tmp_path / "two.npy") == pytest.approx(one, abs=1e-5)


def test_divergence_is_named(tmp_path):
    with pytest.raises(SetupError, match="diverged"):
        fit(tmp_path, optimizer="sgd", learning_rate=1e6)


def test_a_trunk_is_run_once_and_kept(tmp_path):
    doubling = keras.Sequential([keras.Input((3,)), keras.layers.Rescaling(2)])
    network, again = Network(doubling, doubling), Sums()
    CachedTrunk(network, Sums(), tmp_path, 0, QUIET)
    inputs, target = CachedTrunk(network, again, tmp_path, 0, QUIET).draw(7, None)
    assert again.draws == 0
    assert inputs.sum() == pytest.approx(2 * target[0], abs=0.01)
