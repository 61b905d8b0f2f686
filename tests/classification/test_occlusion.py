import numpy as np
import pytest

from drawing import SAMPLE
from leafscope.classification.occlusion import WITHOUT_PATCH, by_attention, by_occlusion
from leafscope.errors import InvalidInputError


def test_only_patches_that_hide_the_evidence_matter():
    image = np.zeros((128, 128, 3), np.float32)
    image[20:30, 90:100, 0] = 1

    def redness(images):
        red = images[..., 0].sum(axis=(1, 2))
        logits, features = (np.column_stack([red, 0 * red + other]) for other in (0, 100))
        return {"logits": logits, "features": features}

    expected = np.zeros((11, 11))
    expected[0:3, 7:10] = 100
    expected[0:3, 10] = 20  # The last patch is moved in to end at the edge.
    effects = by_occlusion(image, redness, 0)
    drops, changes = effects.log_odds_drops, effects.feature_changes
    assert (drops == expected).all()
    assert ((changes > 1e-4) == (expected > 0)).all()
    assert changes.max() == pytest.approx(1 - np.cos(np.pi / 4), abs=1e-6)


def test_attention_maps_the_patch_without_which_the_features_change():
    features = np.array([[3, 4]], np.float32)
    without = np.tile(features, (16, 1))
    without[6] = (0, 4)
    outputs = {"logits": features, "features": features, WITHOUT_PATCH: without[None]}
    effects = by_attention(outputs, lambda each: each, 0)
    expected = np.zeros((4, 4))
    expected[1, 2] = 1
    assert effects.log_odds_drops == pytest.approx(3 * expected)
    assert effects.feature_changes == pytest.approx(0.2 * expected, abs=1e-6)
    row, column = np.unravel_index(effects.heat.argmax(), effects.heat.shape)
    assert (row // 32, column // 32) == (1, 2)


def test_an_unknown_method_is_refused(client):
    with pytest.raises(InvalidInputError, match="attention or occlusion"):
        client.explain(SAMPLE, method="shap")
