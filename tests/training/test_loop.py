import subprocess
import sys

import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope_training.engine.cache import CachedExamples
from leafscope_training.engine.checkpoints import FolderCheckpoints
from leafscope_training.engine.devices import building_in, check_gpus, frozen
from leafscope_training.engine.examples import FILLER, shares
from leafscope_training.engine.loop import DivergedError, Trainer
from leafscope_training.networks.network import Network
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


def loss_and_score(targets, outputs):
    loss = keras.losses.mean_squared_error(targets, outputs)
    return loss, -loss


def fit(folder, strategy=None, stop_after=None, policy="float32", plain=None, **settings):
    strategy = strategy or tf.distribute.get_strategy()
    with strategy.scope(), building_in(policy):
        model = keras.Sequential([keras.Input((3,)), keras.layers.Dense(1, None, False, "zeros")])
    settings = {"epochs": 6, "batch_size": 8, "learning_rate": 0.2} | settings
    recipe = PassRecipe(network="linear", size=1, **settings)
    checkpoints = FolderCheckpoints(folder)
    trainer = Trainer(
        strategy,
        model,
        loss_and_score,
        recipe,
        Sums(),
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
    return epochs, model.get_weights()[0].ravel()


def test_polish_follows_the_same_main_epochs_with_its_own_examples_and_rate(tmp_path):
    plain, polish = Sums(), {"epochs": 2, "learning_rate": 0.05}
    short, _ = fit(tmp_path / "short", epochs=1)
    long, _ = fit(tmp_path / "long", plain=plain, epochs=1, augment=True, polish=polish)
    assert (long[0], len(long)) == (short[0], 3)
    assert plain.draws >= 2 * 48
    assert long[-1].val_loss < short[-1].val_loss / 2


@pytest.mark.parametrize(
    ("optimizer", "policy"),
    [
        ("adamw", "float32"),
        ("rmsprop", "float32"),
        ("sgd", "mixed_float16"),
        ("sgd", "mixed_bfloat16"),
    ],
)
def test_it_learns(tmp_path, optimizer, policy):
    rate = 0.2 if optimizer == "adamw" else 0.05
    _, weights = fit(tmp_path, policy=policy, optimizer=optimizer, learning_rate=rate, epochs=15)
    assert weights == pytest.approx([1, 1, 1], abs=0.05)


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(tmp_path):
    first, _ = fit(tmp_path / "broken", stop_after=2)
    rest, weights = fit(tmp_path / "broken")
    unbroken, expected = fit(tmp_path / "unbroken")
    assert ([each.number for each in rest], first + rest) == ([3, 4, 5, 6], unbroken)
    assert (weights == expected).all()


def test_two_replicas_match_one_on_a_global_batch_that_they_cannot_halve(tmp_path):
    settings = {"optimizer": "sgd", "learning_rate": 0.01, "epochs": 2, "batch_size": 7}
    # Devices can be split only before TensorFlow starts, so this needs a process of its own.
    script = f"""
import pathlib, runpy, numpy as np, tensorflow as tf
cpu = tf.config.list_physical_devices("CPU")[0]
tf.config.set_logical_device_configuration(cpu, [tf.config.LogicalDeviceConfiguration()] * 2)
fit = runpy.run_path({__file__!r})["fit"]
two = tf.distribute.MirroredStrategy(["CPU:0", "CPU:1"])
epochs, weights = fit(pathlib.Path("two"), two, **{settings})
np.save("two.npy", [*weights, epochs[-1].train_loss, epochs[-1].val_loss])
half = {{"optimizer": "sgd", "learning_rate": 0.2, "momentum": 0, "epochs": 8}}
np.save("half.npy", fit(pathlib.Path("half"), two, policy="mixed_float16", **half)[1])
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    epochs, weights = fit(tmp_path / "one", **settings)
    expected = [*weights, epochs[-1].train_loss, epochs[-1].val_loss]
    assert np.load(tmp_path / "two.npy") == pytest.approx(expected, abs=1e-5)
    assert np.load(tmp_path / "half.npy") == pytest.approx([1, 1, 1], abs=0.05)


@given(st.integers(1, 200), st.integers(1, 40), st.integers(1, 9))
def test_replicas_share_each_batch_with_no_overlap_and_no_gap(count, batch_size, replicas):
    order = np.random.default_rng(0).permutation(count)
    for step, batch in enumerate(shares(order, batch_size, replicas)):
        assert len(batch) == replicas
        assert sorted(batch[batch != FILLER]) == sorted(order[step * batch_size :][:batch_size])


def test_divergence_is_named(tmp_path):
    with pytest.raises(DivergedError, match="lower learning_rate"):
        fit(tmp_path, optimizer="sgd", learning_rate=1e6)


def test_a_trunk_is_run_once_and_kept(tmp_path):
    doubling = keras.Sequential([keras.Input((2, 2, 3)), keras.layers.Rescaling(2)])
    double, again = frozen(Network(doubling, doubling), "float32"), Sums(600)
    CachedExamples(Sums(600), tmp_path, 0, QUIET, lambda x: double(np.tile(x, (2, 2, 1))))
    cached = CachedExamples(again, tmp_path, 0, QUIET)
    assert again.draws == 0
    for index in (0, 511, 512, 599):
        inputs, target = cached.draw(index, None)
        assert target == again.draw(index, np.random.default_rng([0, index]))[1]
        assert inputs[0, 0].sum() == pytest.approx(2 * target[0], abs=0.01)


@pytest.mark.skipif(bool(tf.config.list_physical_devices("GPU")), reason="needs no GPU")
def test_a_gpu_that_cannot_be_used_stops_the_worker():
    check_gpus(0)
    with pytest.raises(SetupError, match="GPU=1"):
        check_gpus(1)
