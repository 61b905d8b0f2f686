"""What a task feeds the training loop, and the tf.data pipeline that batches it."""

from typing import Any, Protocol, TypeAlias

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

Example: TypeAlias = tuple[NDArray[Any], NDArray[Any]]


class Examples(Protocol):
    """Inputs with their targets. All randomness comes from `rng`, so that runs repeat."""

    def __len__(self) -> int: ...

    def draw(self, index: int, rng: np.random.Generator) -> Example: ...


def batches(
    examples: Examples, indices: NDArray[np.int64], batch_size: int, seed: tuple[int, ...]
) -> tf.data.Dataset:
    """The chosen examples, in order. Each depends only on its index and the seed."""

    def draw(batch: NDArray[np.int64]) -> list[NDArray[Any]]:
        drawn = [examples.draw(int(i), np.random.default_rng([*seed, i])) for i in batch]
        return [np.stack(column) for column in zip(*drawn, strict=True)]

    specs = [tf.TensorSpec((None, *x.shape[1:]), x.dtype) for x in draw(np.zeros(1, np.int64))]

    def load(batch: tf.Tensor) -> tuple[tf.Tensor, ...]:
        columns = tf.numpy_function(draw, [batch], [spec.dtype for spec in specs], stateful=False)
        return tuple(tf.ensure_shape(x, spec.shape) for x, spec in zip(columns, specs, strict=True))

    return (
        tf.data.Dataset.from_tensor_slices(indices)
        .batch(batch_size)
        .map(load, num_parallel_calls=tf.data.AUTOTUNE)
        .prefetch(2)
    )
