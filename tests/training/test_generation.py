import numpy as np
import pytest
import tensorflow as tf

from drawn_data import drawn_dataset
from leafscope.augmentation.dcgan import Generator
from leafscope.client import Client, InvalidInputError
from leafscope_training.networks.dcgan import dcgan
from processes import run

RECIPE = """\
format_version: 1
name: okra-generator
task: generation
passes: [{network: dcgan, options: {width: 4}, size: 16, epochs: 2, batch_size: 8}]
"""


def test_each_players_loss_reaches_only_its_own_weights():
    network = dcgan(8, 2, 0, width=4)
    players = network.top.layers[-1].trainable_variables, network.served.trainable_variables
    photos = np.random.default_rng(0).uniform(0, 255, (16, 8, 8, 4)).astype(np.float32) * [
        1,
        1,
        1,
        0,
    ]
    with tf.GradientTape(persistent=True) as tape:
        losses = tf.unstack(network.top(photos, training=True), axis=1)
    pulls = [
        [
            bool(tf.linalg.global_norm(tape.gradient(loss, own, unconnected_gradients="zero")))
            for own in players
        ]
        for loss in losses
    ]
    assert pulls == [[True, False], [False, True]]


def test_a_generator_trains_without_val_or_test_photos_and_offers_no_poor_label(tmp_path):
    data = drawn_dataset(tmp_path / "data", train=8, val=1, test=1)
    for photo in (*data.glob("val/*/*/*"), *data.glob("test/*/*/*")):
        photo.unlink()
    (tmp_path / "recipe.yaml").write_text(RECIPE)
    printed = run("train", tmp_path / "recipe.yaml", "--data", data, "--out", tmp_path)
    assert printed.count(", kid ") == len(list(tmp_path.glob("samples/*.png"))) == 2
    generator = Generator.load(tmp_path / "bundle")
    assert generator.sample("okra/healthy", np.random.default_rng(0)).shape == (16, 16, 3)
    with pytest.raises(InvalidInputError, match="it draws none"):
        next(Client(generator=tmp_path / "bundle").augment(method="dcgan", label="okra/healthy"))
