"""The segmenter's loss: every pixel's class, and the lesions' share of the leaf."""

from keras import KerasTensor, ops

from leafscope.severity.leaves import HEALTHY, LESION
from leafscope_training.segmentation.labels import ALLOWED_CLASSES

_SHARE_WEIGHT = 0.5
# Serving counts pixels by their likeliest class, which sharpened probabilities come close to.
_SHARPNESS = 3.0


def loss(target: KerasTensor, logits: KerasTensor) -> KerasTensor:
    """Return one loss an example, for labels (batch, H, W) and logits (batch, H, W, 3)."""
    target = ops.cast(target, "int32")
    allowed = ops.take(ALLOWED_CLASSES, target, axis=0)
    # A partial label is met by any of the classes that it allows.
    likelihood = ops.sum(ops.softmax(logits) * allowed, axis=-1)
    cross_entropy = -ops.mean(ops.log(likelihood + 1e-7), axis=(1, 2))
    return cross_entropy + _SHARE_WEIGHT * _share_error(target, logits)


def _share_error(target: KerasTensor, logits: KerasTensor) -> KerasTensor:
    """Compare roots of shares, since a point matters more on a nearly healthy leaf."""
    lesion = ops.cast(ops.equal(target, LESION), "float32")
    leaf = lesion + ops.cast(ops.equal(target, HEALTHY), "float32")
    found = leaf * ops.sigmoid(_SHARPNESS * (logits[..., LESION] - logits[..., HEALTHY]))
    # The constant keeps a sliver of leaf at the edge of a crop from counting as a whole leaf.
    area = ops.sum(leaf, axis=(1, 2)) + 500
    true_root, found_root = (
        ops.sqrt(ops.sum(lesions, axis=(1, 2)) / area + 0.005) for lesions in (lesion, found)
    )
    return ops.abs(found_root - true_root)
