"""The optimisation, on a small network with random filters. The external tests use VGG."""

import contextvars

import keras
import numpy as np
import pytest

from drawing import SAMPLE, leaf, saved
from leafscope.cli.augment_batch import for_photos
from leafscope.errors import DeadlineError
from leafscope.execution import calls
from leafscope_training.synthesis.style import StyleTransfer


@pytest.fixture(scope="module")
def restyle():
    keras.utils.set_random_seed(0)
    images = keras.Input((128, 128, 3))
    first = keras.layers.Conv2D(16, 3, activation="relu")(images / 64 - 2)
    return StyleTransfer(keras.Model(images, [first, keras.layers.Conv2D(8, 3, 2)(first)]))


def test_a_photo_takes_on_the_style_and_keeps_its_shapes(restyle):
    photo, style = leaf(5, side=200)[0], leaf(5, 1, paper=(150, 170, 240))[0]
    result = restyle(photo, style, 20, 1)
    gap = [np.abs(each.mean((0, 1)) - style.mean((0, 1))).sum() for each in (photo, result)]
    assert gap[1] < 0.7 * gap[0]
    assert np.corrcoef(photo.mean(2).ravel(), result.mean(2).ravel())[0, 1] > 0.95
    assert (result == restyle(photo, style, 20, 1)).all()


def test_it_stops_when_the_caller_has_gone(restyle):
    context, call = contextvars.copy_context(), calls.Call()
    context.run(calls.serving.set, call)
    call.ended.set_result(None)
    with pytest.raises(DeadlineError):
        context.run(restyle, leaf()[0], leaf(1)[0], 10**9, 1)


def test_styles_share_both_a_photos_folder_and_its_label(client, tmp_path):
    for name in ("mixed/a.jpg", "mixed/b.jpg", "other/c.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    saved(tmp_path / "mixed" / "blank.png", np.full((99, 99, 3), 200, np.uint8))
    orders = for_photos([str(tmp_path)], tmp_path / "out", client, seed=0)
    styles = {each.name.stem: [style[-5] for style in each.styles] for each in orders}
    assert styles == {"a": ["b"], "b": ["a"], "blank": [], "c": []}
