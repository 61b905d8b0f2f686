import keras
import numpy as np
import pytest
import tensorflow as tf
from hypothesis import given
from hypothesis import strategies as st

from leafscope.errors import SetupError
from leafscope_training.engine.cache import CachedExamples
from leafscope_training.engine.devices import check_gpus, frozen
from leafscope_training.engine.examples import FILLER, shares
from leafscope_training.engine.loop import DivergedError
from leafscope_training.networks.network import Network
from linear_model import QUIET, Sums, fit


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
    settings = {"optimizer": optimizer, "learning_rate": rate, "epochs": 2}
    _, weights = fit(tmp_path, policy=policy, examples=Sums(360), **settings)
    assert weights == pytest.approx([1, 1, 1], abs=0.05)


def test_a_resumed_run_ends_exactly_where_an_unbroken_one_does(tmp_path):
    first, _ = fit(tmp_path / "broken", stop_after=1, epochs=3)
    rest, weights = fit(tmp_path / "broken", epochs=3)
    unbroken, expected = fit(tmp_path / "unbroken", epochs=3)
    assert ([each.number for each in rest], first + rest) == ([2, 3], unbroken)
    assert (weights == expected).all()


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
