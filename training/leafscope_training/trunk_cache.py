"""A frozen trunk's output, computed once and kept on disk."""

from pathlib import Path

import numpy as np
import tensorflow as tf
from rich.progress import Progress

from leafscope.outputs import whole
from leafscope_training.examples import Example, Examples, batches
from leafscope_training.networks.network import Network

_SHARD = 512
_BATCH = 8


class CachedTrunk:
    """Examples as the trunk sees them. Shards are written whole, so an interrupted run resumes."""

    def __init__(
        self, network: Network, examples: Examples, folder: Path, seed: int, progress: Progress
    ) -> None:
        assert network.trunk is not None
        trunk = network.trunk
        forward = tf.function(
            lambda images: tf.cast(trunk(tf.cast(images, tf.float32)), tf.float16),
            jit_compile=network.xla,
        )
        self._count = len(examples)
        self._shards = []
        starts = range(0, self._count, _SHARD)
        for start in progress.track(starts, description=f"frozen trunk, {folder.name}"):
            shard = folder / f"{start:08}"
            if not shard.exists():
                indices = np.arange(start, min(start + _SHARD, self._count))
                pairs = [(forward(x), y) for x, y in batches(examples, indices, _BATCH, (seed,))]
                with whole(shard) as draft:
                    draft.mkdir()
                    np.save(draft / "inputs.npy", np.concatenate([x for x, _ in pairs]))
                    np.save(draft / "targets.npy", np.concatenate([y for _, y in pairs]))
            self._shards.append(
                (np.load(shard / "inputs.npy", mmap_mode="r"), np.load(shard / "targets.npy"))
            )

    def __len__(self) -> int:
        return self._count

    def draw(self, index: int, rng: np.random.Generator) -> Example:
        inputs, targets = self._shards[index // _SHARD]
        return inputs[index % _SHARD], targets[index % _SHARD]
