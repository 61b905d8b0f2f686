"""Training on two devices. They are halves of the CPU, so no GPU is needed."""

import multiprocessing
import re
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from linear_model import OneOutlier, fit, fit_on_two, split_the_cpu, workers_all_reduce

SGD = {"optimizer": "sgd", "learning_rate": 0.01, "epochs": 1}


@pytest.fixture(scope="module")
def elsewhere():
    """Devices can be split only before TensorFlow starts, so that needs a process of its own."""
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, split_the_cpu) as process:
        yield lambda function, *args, **options: process.submit(function, *args, **options).result()


@pytest.mark.parametrize(
    "settings",
    [{"batch_size": 7}, {"batch_size": 8, "batch_norm": True}],
    ids=["a batch that they cannot halve", "batch normalisation"],
)
def test_two_replicas_match_one(elsewhere, tmp_path, settings):
    two, one = (
        [*weights, epochs[-1].train_loss, epochs[-1].val_loss]
        for epochs, weights in (
            elsewhere(fit_on_two, tmp_path / "two", **SGD, **settings),
            fit(tmp_path / "one", **SGD, **settings),
        )
    )
    assert two == pytest.approx(one, abs=1e-5)


def test_float16_overflow_in_one_replica_skips_the_step_in_both(elsewhere, tmp_path):
    settings = SGD | {"learning_rate": 0.2, "momentum": 0}
    _, weights = elsewhere(
        fit_on_two, tmp_path, policy="mixed_float16", examples=OneOutlier(800), **settings
    )
    assert weights == pytest.approx([1, 1, 1], abs=0.05)


def test_workers_ask_for_nccl_only_where_they_have_gpus(elsewhere):
    assert [elsewhere(workers_all_reduce, gpus) for gpus in (1, 0)] == ["NCCL", "AUTO"]


def test_the_pinned_cudnn_still_has_the_p100_and_v100():
    pins = (Path(__file__).parents[2] / "constraints.txt").read_text()
    (version,) = re.findall(r"^nvidia-cudnn-cu12==(\d+)\.(\d+)", pins, re.MULTILINE)
    assert tuple(map(int, version)) < (9, 11)
