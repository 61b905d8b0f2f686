"""The interface for training examples, and the tf.data pipeline that batches them."""

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray

from leafscope.execution.parallel import usable_cores

type Inputs = NDArray[Any] | tuple[NDArray[Any], ...]
"""One array, or one for each input of a network that has several."""
type Example = tuple[Any, NDArray[Any]]
"""`Inputs`, and their target."""
type Indices = NDArray[np.int64]

FILLER = -1
"""The index that pads a batch, so that all replicas get shares of the same size."""


class Examples(Protocol):
    """A dataset of inputs and targets. All randomness comes from `rng`, so that runs repeat."""

    @property
    def varies(self) -> bool:
        """Whether an example changes from one draw to the next."""

    def __len__(self) -> int: ...

    def draw(self, index: int, rng: np.random.Generator) -> Example: ...


@dataclass(frozen=True)
class SomeExamples:
    """A subset of a dataset, chosen by index."""

    examples: Examples
    indices: Indices

    @property
    def varies(self) -> bool:
        return self.examples.varies

    def __len__(self) -> int:
        return len(self.indices)

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        return self.examples.draw(int(self.indices[index]), rng)


def shares(order: Indices, batch_size: int, replicas: int) -> Indices:
    """Divide each batch among the replicas, as indices of shape (step, replica, example).

    Where a batch does not divide evenly, it is padded with `FILLER`.
    """
    steps, each = -(-len(order) // batch_size), -(-batch_size // replicas)
    dealt = np.full((steps, each * replicas), FILLER)
    dealt[np.divmod(np.arange(len(order)), batch_size)] = order
    return dealt.reshape(steps, each, replicas).swapaxes(1, 2)


def batches(
    examples: Examples, indices: Indices, batch_size: int, seed: tuple[int, ...]
) -> tf.data.Dataset:
    """Batch the examples at `indices`, as inputs, targets and weights (0 for padding, else 1).

    An example depends only on its index and the seed, whichever worker draws it.
    """

    def one(index: int) -> Example:
        return examples.draw(index, np.random.default_rng([*seed, index]))

    def draw(batch: Indices) -> list[NDArray[Any]]:
        drawn = [tf.nest.flatten(one(index)) for index in np.maximum(batch, 0).tolist()]
        return [*map(np.stack, zip(*drawn, strict=True)), (batch != FILLER).astype(np.float32)]

    structure = (*tf.nest.map_structure(lambda _: 0, one(0)), 0)
    specs = [tf.TensorSpec((None, *x.shape[1:]), x.dtype) for x in draw(np.zeros(1, np.int64))]

    def load(batch: tf.Tensor) -> tuple[tf.Tensor, ...]:
        columns = tf.numpy_function(draw, [batch], [spec.dtype for spec in specs], stateful=False)
        shaped = [tf.ensure_shape(x, spec.shape) for x, spec in zip(columns, specs, strict=True)]
        return tuple(tf.nest.pack_sequence_as(structure, shaped))

    # There is nothing for it to tune, and each epoch's end would wait for its thread to wake.
    options = tf.data.Options()
    options.autotune.enabled = False
    return (
        tf.data.Dataset.from_tensor_slices(indices)
        .batch(batch_size)
        .map(tf.autograph.experimental.do_not_convert(load), num_parallel_calls=usable_cores())
        .prefetch(2)
        .with_options(options)
    )
