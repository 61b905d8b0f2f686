import numpy as np
import pytest

from drawing import ROOT
from leafscope.errors import SetupError
from leafscope.models.bundle import SHIPPED, Bundle
from leafscope_training.networks.attention import _pooling
from leafscope_training.networks.dcnn import dcnn
from leafscope_training.networks.registry import NETWORKS, build
from leafscope_training.recipes.recipe import PassRecipe, Recipe


def test_the_14_dcnn_is_the_papers():
    (paper,) = Recipe.load(ROOT / "recipes" / "dcnn.yaml").passes
    assert build(paper, 59, paper.size).full_model().count_params() == 1_269_211
    settings = (
        paper.optimizer,
        paper.learning_rate,
        paper.momentum,
        paper.batch_size,
        paper.dropout,
    )
    assert settings == ("sgd", 0.0001, 0.9, 32, 0.2)


@pytest.mark.parametrize("count", range(3, 9))
def test_the_variants_have_as_many_convolutions_as_they_say(count):
    layers = dcnn(128, 59, 0.2, count).top.layers
    assert sum(type(layer).__name__ == "Conv2D" for layer in layers) == count


@pytest.mark.parametrize("path", sorted(ROOT.glob("recipes/**/*.yaml")), ids=lambda path: path.name)
def test_every_recipe_loads(path):
    assert all(each.network in NETWORKS for each in Recipe.load(path).passes)


@pytest.mark.parametrize("name", SHIPPED)
def test_the_shipped_models_come_from_their_recipes(name):
    recorded = Recipe.model_validate(Bundle.open(SHIPPED[name]).manifest.recipe)
    assert recorded == Recipe.load(ROOT / "recipes" / f"{name}.yaml")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"network": "dcn"}, "choose from"),
        ({"options": {"depth": 3}}, "it has convolutions"),
        ({"size": 20}, "cannot be built"),
    ],
)
def test_a_mistake_in_a_recipe_is_named(settings, message):
    recipe = PassRecipe(**{"network": "dcnn", "size": 128, "epochs": 1} | settings)
    with pytest.raises(SetupError, match=message):
        build(recipe, 2, recipe.size)


def test_leaving_a_patch_out_of_the_attention_is_the_same_as_never_showing_it():
    tokens = np.random.default_rng(0).normal(0, 30, (1, 6, 384)).astype(np.float32)
    whole, shorter = (_pooling((count, 384), width=8, heads=2) for count in (6, 5))
    shorter.set_weights(whole.get_weights())
    without_third_patch = np.asarray(whole(tokens)[1])[:, 2]
    expected = np.asarray(shorter(np.delete(tokens, 3, axis=1))[0])
    assert without_third_patch == pytest.approx(expected, abs=1e-3)
