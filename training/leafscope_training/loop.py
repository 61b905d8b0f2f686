"""The one training loop, on tf.distribute, with checkpoints."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import keras
import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope_training.examples import Examples, batches
from leafscope_training.optimizers import optimizer_for
from leafscope_training.recipe import PassRecipe

Loss: TypeAlias = Callable[[tf.Tensor, tf.Tensor], tf.Tensor]
"""From targets and logits to one loss for each example."""

_CHECKPOINT_STEPS = 200


@dataclass(frozen=True)
class Epoch:
    """Mean losses after one pass over the training examples."""

    number: int
    train_loss: float
    val_loss: float


class Trainer:
    """Trains a model that was built in `strategy`'s scope, resuming from `folder` if it can."""

    def __init__(
        self,
        strategy: tf.distribute.Strategy,
        model: keras.Model,
        loss: Loss,
        recipe: PassRecipe,
        train: Examples,
        val: Examples,
        *,
        folder: Path,
        seed: int,
        xla: bool = False,
    ) -> None:
        self._strategy, self._model, self._recipe = strategy, model, recipe
        self._loss = tf.function(loss, jit_compile=True, autograph=False)
        self._train, self._val, self._seed = train, val, seed
        self._batch_size = min(recipe.batch_size, len(train))
        self._epoch_steps = len(train) // self._batch_size
        with strategy.scope():
            self._optimizer = optimizer_for(recipe, self._epoch_steps * recipe.epochs)
            self._optimizer.build(model.trainable_variables)
        # XLA cannot compile the all-reduce between replicas, so the update stays outside.
        self._gradients = tf.function(self._replica_gradients, jit_compile=xla, autograph=False)
        self._train_step = self._distributed(self._replica_step)
        self._val_step = self._distributed(self._replica_loss)
        state = [v.value for v in (*model.variables, *self._optimizer.variables)]
        self._checkpoints = tf.train.CheckpointManager(
            tf.train.Checkpoint(state=state), str(folder), max_to_keep=1
        )
        self._checkpoints.restore_or_initialize()

    def epochs(self, progress: Progress) -> Iterator[Epoch]:
        """Run the epochs that are left, yielding after each one's checkpoint is saved."""
        step = int(self._optimizer.iterations.numpy())
        total = self._epoch_steps * self._recipe.epochs
        bar = progress.add_task(f"training {self._recipe.name}", total=total, completed=step)
        while step < total:
            epoch, done = divmod(step, self._epoch_steps)
            order = np.random.default_rng([self._seed, epoch]).permutation(len(self._train))
            order = order[done * self._batch_size : self._epoch_steps * self._batch_size]
            loss = 0.0
            for batch in self._batches(self._train, order, epoch):
                loss += float(self._train_step(batch))
                if not math.isfinite(loss):
                    raise SetupError(f"training diverged at step {step}; lower learning_rate")
                step += 1
                if step % _CHECKPOINT_STEPS == 0 or step % self._epoch_steps == 0:
                    self._checkpoints.save(step)
                progress.advance(bar)
            yield Epoch(epoch + 1, loss / len(order), self._val_loss())

    def _val_loss(self) -> float:
        val = self._batches(self._val, np.arange(len(self._val)), 0)
        return sum(float(self._val_step(batch)) for batch in val) / len(self._val)

    def _batches(
        self, examples: Examples, order: NDArray[np.int64], epoch: int
    ) -> tf.distribute.DistributedDataset:
        def shard(context: tf.distribute.InputContext) -> tf.data.Dataset:
            mine = order[context.input_pipeline_id :: context.num_input_pipelines]
            size = context.get_per_replica_batch_size(self._batch_size)
            return batches(examples, mine, size, (self._seed, epoch))

        return self._strategy.distribute_datasets_from_function(shard)

    def _distributed(self, step: Loss) -> Callable[[tuple[tf.Tensor, tf.Tensor]], tf.Tensor]:
        def total(batch: tuple[tf.Tensor, tf.Tensor]) -> tf.Tensor:
            return self._strategy.reduce("SUM", self._strategy.run(step, batch), None)

        return tf.function(total, autograph=False, reduce_retracing=True)  # type: ignore[no-any-return]

    def _replica_loss(
        self, inputs: tf.Tensor, targets: tf.Tensor, training: bool = False
    ) -> tf.Tensor:
        logits = self._model(tf.cast(inputs, tf.float32), training=training)
        return tf.reduce_sum(self._loss(targets, logits))

    def _replica_gradients(
        self, inputs: tf.Tensor, targets: tf.Tensor
    ) -> tuple[tf.Tensor, list[tf.Tensor]]:
        with tf.GradientTape() as tape:
            loss = self._replica_loss(inputs, targets, training=True)
            # The replicas' gradients are summed, so each divides by the global batch.
            share = loss / self._batch_size
        return loss, tape.gradient(share, self._model.trainable_variables)

    def _replica_step(self, inputs: tf.Tensor, targets: tf.Tensor) -> tf.Tensor:
        loss, gradients = self._gradients(inputs, targets)
        self._optimizer.apply(gradients, self._model.trainable_variables)
        return loss
