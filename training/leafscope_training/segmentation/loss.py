"""The segmenter's loss: every pixel's class, the lesions' overlap, and their share of the leaf."""

from keras import KerasTensor, ops

from leafscope.severity.leaves import BACKGROUND, HEALTHY, LESION
from leafscope_training.segmentation.labels import ALLOWED_CLASSES

_SHARE_WEIGHT = 0.6
_DICE_WEIGHT = 0.25
# In pixels: they keep a speck from counting as a lesion, and a sliver of leaf as a whole one.
_SPECK, _SLIVER = 100, 500
# Serving counts pixels by their likeliest class, which sharpened probabilities come close to.
_SHARPNESS = 2.0


def loss(target: KerasTensor, logits: KerasTensor) -> KerasTensor:
    """Return one loss an example, for labels (batch, H, W) and logits (batch, H, W, 3)."""
    target = ops.cast(target, "int32")
    allowed = ops.take(ALLOWED_CLASSES, target, axis=0)
    # A partial label is met by any of the classes that it allows.
    likelihood = ops.sum(ops.softmax(logits) * allowed, axis=-1)
    cross_entropy = -ops.mean(ops.log(likelihood + 1e-7), axis=(1, 2))

    lesion = ops.cast(ops.equal(target, LESION), "float32")
    leaf = lesion + ops.cast(ops.equal(target, HEALTHY), "float32")
    # Against both other classes: a black lesion taken for a shadow is missed just the same.
    rival = ops.maximum(logits[..., BACKGROUND], logits[..., HEALTHY])
    found = leaf * ops.sigmoid(_SHARPNESS * (logits[..., LESION] - rival))
    area, true, predicted, shared = (
        ops.sum(plane, axis=(1, 2)) for plane in (leaf, lesion, found, found * lesion)
    )
    # Lesions are a few pixels in a hundred, so the cross-entropy alone gives up on faint ones.
    dice = 1 - (2 * shared + _SPECK) / (true + predicted + _SPECK)
    # Roots of shares, since a point matters more on a nearly healthy leaf.
    true_root, found_root = (
        ops.sqrt(each / (area + _SLIVER) + 0.005) for each in (true, predicted)
    )
    return cross_entropy + _DICE_WEIGHT * dice + _SHARE_WEIGHT * ops.abs(found_root - true_root)
