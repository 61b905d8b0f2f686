import numpy as np

from leafscope.classification.occlusion import occlusion_map


def test_only_patches_that_hide_the_evidence_matter():
    image = np.zeros((128, 128, 3), np.float32)
    image[20:30, 90:100, 0] = 1

    def redness(images):
        return np.column_stack([images[..., 0].sum(axis=(1, 2)), np.zeros(len(images))])

    expected = np.zeros((11, 11))
    expected[0:3, 7:10] = 100
    expected[0:3, 10] = 20  # The last patch is moved in to end at the edge.
    assert (occlusion_map(image, redness, 0) == expected).all()
