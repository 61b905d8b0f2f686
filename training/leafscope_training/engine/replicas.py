"""Makes a training step on several devices (replicas) match the same step on one.

Keras sums the replicas' gradients, but leaves batch statistics and float16 overflow to each.
"""

import keras
import tensorflow as tf


def synchronise_batch_norm(model: keras.Layer) -> bool:
    """Make batch normalisation use the whole batch, not each replica's share of it.

    Returns whether the model has any such layer that trains. Frozen ones use stored statistics.
    """
    if isinstance(model, keras.layers.BatchNormalization):
        model.synchronized = model.trainable
        return bool(model.trainable)
    found = [synchronise_batch_norm(layer) for layer in getattr(model, "layers", [])]
    return any(found)


def share_overflow(gradients: list[tf.Tensor]) -> list[tf.Tensor]:
    """Make every replica's gradients NaN if any replica's overflowed float16.

    Keras's loss scaling skips a step that overflowed, but looks at the first replica alone, and
    would add another's infinities to the weights.
    """
    # Zero times infinity is NaN, so this is 0 if all are finite and NaN otherwise.
    own = tf.add_n([tf.reduce_sum(each) for each in gradients if each is not None]) * 0
    shared = tf.distribute.get_replica_context().all_reduce("SUM", own)
    return [each if each is None else each + shared for each in gradients]
