import numpy as np
import pytest

from leafscope.classification.occlusion import occlusion_maps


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
    drops, changes = occlusion_maps(image, redness, 0)
    assert (drops == expected).all()
    assert ((changes > 1e-4) == (expected > 0)).all()
    assert changes.max() == pytest.approx(1 - np.cos(np.pi / 4), abs=1e-6)
