"""Networks whose trunks are downloaded."""

import numpy as np
import pytest
import tensorflow as tf

from drawing import ROOT, SAMPLE
from leafscope.imaging import read, resize
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope.models.litert import LiteRTRuntime
from leafscope_training.bundling.export import export
from leafscope_training.networks.registry import build
from leafscope_training.recipes.recipe import Recipe


def test_the_stage_classifier_has_the_papers_parameter_counts():
    (recipe,) = Recipe.load(ROOT / "recipes" / "stages.yaml").passes
    model = build(recipe, 4, recipe.size).full_model()
    assert model.count_params() == 15_517_668
    assert sum(np.prod(each.shape) for each in model.trainable_weights) == 802_980


@pytest.mark.parametrize("name", ["classifier", "segmenter"])
def test_a_shipped_model_exports_to_a_saved_model_that_agrees_with_it(name, tmp_path):
    export(Bundle.open(SHIPPED[name]), tmp_path)
    bundle, saved = Bundle.open(tmp_path), tf.saved_model.load(str(tmp_path / "saved_model"))
    for each in bundle.manifest.passes:
        image = resize(read(SAMPLE), each.input_size, each.input_size).astype(np.float32)
        images = np.stack([image, image[::-1]])
        served = LiteRTRuntime(bundle).run(each.name, images)["logits"]
        exported = saved.signatures[each.name](images=images)["logits"].numpy()
        assert np.corrcoef(served.ravel(), exported.ravel())[0, 1] > 0.995


def test_the_generator_exports_too(tmp_path):
    export(Bundle.open(SHIPPED["generator"]), tmp_path)
    bundle, saved = Bundle.open(tmp_path), tf.saved_model.load(str(tmp_path / "saved_model"))
    codes = np.eye(2, bundle.manifest.passes[0].input_size, dtype=np.float32)
    served = LiteRTRuntime(bundle).run("main", codes)["images"]
    assert np.abs(saved.signatures["main"](codes=codes)["images"] - served).mean() < 1
