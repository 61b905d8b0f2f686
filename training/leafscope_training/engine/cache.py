"""Caches training examples on disk, as decoded photos or as a frozen trunk's output."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from rich.progress import Progress

from leafscope.execution.parallel import in_parallel
from leafscope.storage.outputs import atomic_write
from leafscope_training.engine.examples import Example, Examples, Inputs

type Transform = Callable[[NDArray[Any]], Inputs]
type Variation = Callable[[Example, np.random.Generator], Example]

_SHARD = 512


class CachedExamples:
    """A dataset that is computed once, with `transform` applied, and then read from `folder`.

    Its shards are written atomically, so a run resumes and workers may share a folder. They are
    read a record at a time, so memory does not grow with the examples. `vary`, if given, augments
    each example as it is read.
    """

    def __init__(
        self,
        examples: Examples,
        folder: Path,
        seed: int,
        progress: Progress,
        transform: Transform = np.asarray,
        vary: Variation | None = None,
    ) -> None:
        self._vary, self.varies = vary, vary is not None
        self._count = len(examples)
        self._shards = [folder / f"{start:08}.npy" for start in range(0, self._count, _SHARD)]
        # In a random order, so that workers seldom make the same shard.
        order = np.random.default_rng().permutation(len(self._shards))
        work = partial(drawn, examples, seed, transform)
        for number in progress.track(order, description=f"preparing {folder.name} examples"):
            if not self._shards[number].exists():
                indices = range(self._count)[number * _SHARD :][:_SHARD]
                with atomic_write(self._shards[number]) as draft:
                    np.save(draft, _records(in_parallel(work, indices)))
        first = np.load(self._shards[0], mmap_mode="r")
        self._record, self._header = first.dtype, first.offset

    def __len__(self) -> int:
        return self._count

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        offset = self._header + index % _SHARD * self._record.itemsize
        (record,) = np.fromfile(self._shards[index // _SHARD], self._record, 1, offset=offset)
        *inputs, target = record
        example = (tuple(inputs) if inputs[1:] else inputs[0]), target
        return self._vary(example, rng) if self._vary else example


def drawn(examples: Examples, seed: int, transform: Transform, index: int) -> Example:
    """Draw one example, seeded by its index, and transform its input for the cache."""
    inputs, target = examples.draw(index, np.random.default_rng([seed, index]))
    return transform(inputs), target


def _records(examples: Iterator[Example]) -> NDArray[np.void]:
    """The examples as one structured array, with a field for each input and then the target."""
    listed = [(*(x if isinstance(x, tuple) else [x]), target) for x, target in examples]
    return np.array(listed, [("", part.dtype, part.shape) for part in listed[0]])
