"""The one training loop, on tf.distribute: one device, a machine's GPUs, or many workers."""

import math
from collections.abc import Callable, Iterator

import keras
import numpy as np
import tensorflow as tf
from rich.progress import Progress

from leafscope.errors import SetupError
from leafscope_training.engine import replicas
from leafscope_training.engine.checkpoints import Checkpoints, Epoch, State
from leafscope_training.engine.examples import Examples, Indices, batches, shares
from leafscope_training.engine.optimizers import optimizer_for
from leafscope_training.recipes.recipe import PassRecipe

type LossAndScore = Callable[[tf.Tensor, tf.Tensor], tuple[tf.Tensor, tf.Tensor]]
"""A function that takes targets and logits, and returns each example's loss and score."""
type _Batch = tuple[tf.Tensor, tf.Tensor, tf.Tensor]

_CHECKPOINT_STEPS = 500


class DivergedError(SetupError):
    """Training diverged: the loss became infinite or NaN."""


class Trainer:
    """Trains a model that was built in `strategy`'s scope, from its latest checkpoint."""

    def __init__(
        self,
        strategy: tf.distribute.Strategy,
        model: keras.Model,
        loss_and_score: LossAndScore,
        recipe: PassRecipe,
        train: Examples,
        val: Examples,
        *,
        polish: Examples,
        checkpoints: Checkpoints,
        seed: int,
        xla: bool = False,
    ) -> None:
        self._strategy, self._model, self._recipe = strategy, model, recipe
        self._train, self._polish, self._val, self._seed = train, polish, val, seed
        self._batch_size = min(recipe.batch_size, len(train))
        self._epoch_steps = len(train) // self._batch_size
        with strategy.scope():
            optimizer = optimizer_for(recipe, self._epoch_steps)
            # Small gradients vanish in float16 unless the loss is scaled up.
            scaled = model.compute_dtype == "float16"
            self._optimizer = (
                keras.optimizers.LossScaleOptimizer(optimizer) if scaled else optimizer
            )
            self._optimizer.build(model.trainable_variables)
        self._loss_and_score = tf.function(loss_and_score, jit_compile=True, autograph=False)
        several = strategy.num_replicas_in_sync > 1
        self._shares_overflow = scaled and several
        # An all-reduce cannot run inside a compiled function. So the update stays outside it, and
        # a model whose batch normalisation spans the replicas is not compiled at all.
        self._gradients = (
            self._replica_gradients
            if several and replicas.synchronise_batch_norm(model)
            else tf.function(self._replica_gradients, jit_compile=xla, autograph=False)
        )
        self._train_step = self._distributed(self._replica_step)
        self._val_step = self._distributed(self._replica_sums)

        self._checkpoints, self._kept = checkpoints, (model.variables, optimizer.variables)
        self._step, self.history = 0, list[Epoch]()
        if state := checkpoints.latest():
            self._step, self.history = state.step, state.epochs
            for variables, values in zip(self._kept, (state.model, state.optimizer), strict=True):
                for variable, value in zip(variables, values, strict=True):
                    variable.assign(value)

    def epochs(self, progress: Progress) -> Iterator[Epoch]:
        """Run the epochs that are left, yielding after each one's checkpoint is saved."""
        total = self._epoch_steps * self._recipe.all_epochs
        bar = progress.add_task(f"training {self._recipe.name}", total=total, completed=self._step)
        while self._step < total:
            epoch, done = divmod(self._step, self._epoch_steps)
            order = np.random.default_rng([self._seed, epoch]).permutation(len(self._train))
            order = order[done * self._batch_size : self._epoch_steps * self._batch_size]
            loss = 0.0
            examples = self._train if epoch < self._recipe.epochs else self._polish
            for batch in self._batches(examples, order, epoch):
                loss += float(self._train_step(batch).numpy()[0])
                if not math.isfinite(loss):
                    raise DivergedError(
                        f"training diverged at step {self._step}; lower learning_rate"
                    )
                self._step += 1
                if self._step % _CHECKPOINT_STEPS == 0 and self._step % self._epoch_steps:
                    self._save()
                progress.advance(bar)
            self.history.append(Epoch(epoch + 1, loss / len(order), *self._validate()))
            self._save()
            yield self.history[-1]

    def _save(self) -> None:
        model, optimizer = ([each.numpy() for each in variables] for variables in self._kept)
        self._checkpoints.save(State(self._step, self.history, model, optimizer))

    def _validate(self) -> tuple[float, float]:
        val = self._batches(self._val, np.arange(len(self._val)), 0)
        loss, score = np.sum([self._val_step(batch) for batch in val], axis=0, dtype=float)
        if not math.isfinite(loss):
            raise DivergedError(f"training diverged by step {self._step}; lower learning_rate")
        return float(loss / len(self._val)), float(score / len(self._val))

    def _batches(self, examples: Examples, order: Indices, epoch: int) -> Iterator[_Batch]:
        dealt = shares(order, self._batch_size, self._strategy.num_replicas_in_sync)

        def of_this_worker(context: tf.distribute.InputContext) -> tf.data.Dataset:
            mine = np.split(dealt, context.num_input_pipelines, axis=1)[context.input_pipeline_id]
            return batches(examples, mine.ravel(), dealt.shape[-1], (self._seed, epoch))

        yield from self._strategy.distribute_datasets_from_function(of_this_worker)

    def _distributed(self, step: Callable[..., tf.Tensor]) -> Callable[[_Batch], tf.Tensor]:
        def total(batch: _Batch) -> tf.Tensor:
            return self._strategy.reduce("SUM", self._strategy.run(step, batch), None)

        return tf.function(total, autograph=False, reduce_retracing=True)  # type: ignore[no-any-return]

    def _replica_sums(self, *batch: tf.Tensor, training: bool = False) -> tf.Tensor:
        inputs, targets, weights = batch
        floats = [tf.cast(each, tf.float32) for each in tf.nest.flatten(inputs)]
        outputs = self._model(floats if floats[1:] else floats[0], training=training)
        logits = tf.cast(outputs, tf.float32)
        return tf.reduce_sum(tf.stack(self._loss_and_score(targets, logits)) * weights, axis=1)

    def _replica_gradients(self, *batch: tf.Tensor) -> tuple[tf.Tensor, list[tf.Tensor]]:
        with tf.GradientTape() as tape:
            sums = self._replica_sums(*batch, training=True)
            # The replicas' gradients are summed, so each divides by the global batch.
            share = self._optimizer.scale_loss(sums[0] / self._batch_size)
        return sums, tape.gradient(share, self._model.trainable_variables)

    def _replica_step(self, *batch: tf.Tensor) -> tf.Tensor:
        sums, gradients = self._gradients(*batch)
        if self._shares_overflow:
            gradients = replicas.share_overflow(gradients)
        self._optimizer.apply(gradients, self._model.trainable_variables)
        return sums
