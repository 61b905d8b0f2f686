"""Runs a trained Keras network, unconverted, to compute its prototypes and feature sample."""

from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf

from leafscope.classification.familiarity import Prototypes
from leafscope.models.runtime import Floats
from leafscope_training.bundling.conversion import outputs_of, serving_model
from leafscope_training.classification.prototypes import fit_prototypes
from leafscope_training.classification.sample import EACH_KIND, FeatureSample, some_of_each
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.engine.examples import Indices, batches
from leafscope_training.engine.task import TrainedPass
from leafscope_training.networks.network import Network


def runner(network: Network, cached: bool) -> Callable[[Floats], dict[str, Floats]]:
    """Return a function from a batch of images, or of `cached` inputs, to logits and features."""
    if not cached:
        model = serving_model(network, "classification")
    elif network.head is None:
        model = outputs_of(network, "classification")
    else:
        model = outputs_of(Network(network.head), "classification")
    run = tf.function(
        lambda x: model(tf.cast(x, tf.float32)), autograph=False, reduce_retracing=True
    )
    return lambda batch: {key: np.asarray(x, np.float32) for key, x in run(batch).items()}


def summarised(
    trained: TrainedPass,
    network: Network,
    photos: Sequence[LabelledPhoto],
    among: Indices,
    labels: Sequence[str],
) -> tuple[Prototypes, FeatureSample]:
    """Compute a network's prototypes and feature sample from the examples indexed by `among`.

    `photos` says what each of the pass's examples was made from. Those that an augmentation gave
    another label are left out.
    """
    kinds = [(photos[i].label, photos[i].source, photos[i].setting) for i in among]
    chosen = among[some_of_each(kinds, 2 * EACH_KIND)]
    run = runner(network, trained.recipe.cache_trunk)
    outputs = [(run(x)["features"], y) for x, y, _ in batches(trained.examples, chosen, 32, (0,))]
    features, targets = map(np.concatenate, zip(*outputs, strict=True))
    keeps_label = np.take(labels, targets) == [photos[index].label for index in chosen]
    features, shown = features[keeps_label], [photos[index] for index in chosen[keeps_label]]
    sample = FeatureSample(
        features, np.array([p.label for p in shown]), np.array([p.source for p in shown])
    )
    return fit_prototypes(features, [(p.label, p.setting) for p in shown]), sample.thinned()
