"""The segmenter's loss: cross-entropy, Dice, error in severity, and the kind of lesion."""

import numpy as np
from keras import KerasTensor, ops

from leafscope.domain.tissues import Tissue

_SHARE_WEIGHT = 0.4
_DICE_WEIGHT = 0.25
_KIND_WEIGHT = 0.2
# In pixels: they keep a speck from counting as a lesion, and a sliver of leaf as a whole one.
_SPECK, _SLIVER = 100, 500
_BITS = np.array([1 << tissue for tissue in Tissue], np.int32)


def loss(target: KerasTensor, logits: KerasTensor) -> KerasTensor:
    """Compute each example's loss from labels (batch, H, W) and logits (batch, H, W, tissues)."""
    labels = ops.cast(target, "int32")
    allowed = [ops.cast(ops.bitwise_and(labels, bit) > 0, "float32") for bit in _BITS]
    # A plane for each tissue is several times faster on a CPU than sums over a short last axis.
    scores = [ops.exp(ops.clip(plane, -20, 20)) for plane in ops.unstack(logits, axis=-1)]
    total = sum(scores)
    # A partial label is met by any of the classes that it allows.
    right = sum(score * allows for score, allows in zip(scores, allowed, strict=True))
    cross_entropy = ops.mean(ops.log(total / right), axis=(1, 2))

    lesion = (1 - allowed[Tissue.BACKGROUND]) * (1 - allowed[Tissue.HEALTHY])
    leaf = lesion + ops.cast(ops.equal(labels, _BITS[Tissue.HEALTHY]), "float32")
    # Serving counts whole pixels, which sharpened probabilities come close to. Both other classes
    # are rivals: a black lesion taken for a shadow is missed just the same.
    any_lesion = sum(scores[Tissue.DEAD :])
    chance = any_lesion / total
    found = leaf * chance**2 / (chance**2 + (1 - chance) ** 2)
    area, true, predicted, shared = (
        ops.sum(plane, axis=(1, 2)) for plane in (leaf, lesion, found, found * lesion)
    )
    # Lesions are a few pixels in a hundred, so the cross-entropy alone gives up on faint ones.
    dice = 1 - (2 * shared + _SPECK) / (true + predicted + _SPECK)
    # Roots of shares, since a point matters more on a nearly healthy leaf.
    true_root, found_root = (
        ops.sqrt(each / (area + _SLIVER) + 0.005) for each in (true, predicted)
    )
    share = ops.abs(found_root - true_root)
    # For the same reason, which kind of lesion it is must count by itself.
    kind = ops.sum(lesion * ops.log(any_lesion / right), axis=(1, 2)) / (true + _SPECK)
    return cross_entropy + _DICE_WEIGHT * dice + _SHARE_WEIGHT * share + _KIND_WEIGHT * kind
