"""Fits a last layer again from features alone, which needs neither photos nor TensorFlow."""

from collections.abc import Collection, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from leafscope.classification.last_layer import LastLayer
from leafscope.models.runtime import Floats
from leafscope_training.classification.sample import FeatureSample

_PENALTY = 0.004
_SHRINKAGE = 1.0
_STEPS = 80


def refit(
    start: LastLayer,
    labels: Sequence[str],
    free: Collection[str],
    sample: FeatureSample,
    weights: Floats | None = None,
) -> LastLayer:
    """Fit the `free` labels' logits by logistic regression, and leave the others' as they are.

    `start` has a column for each of `labels`, and the fit is drawn towards it. `weights` says how
    much each example counts.
    """
    targets = np.equal.outer(sample.labels, np.array(labels))
    columns = np.flatnonzero([label in free for label in labels])
    shares = np.array(np.ones(len(targets)) if weights is None else weights, np.float32)
    shares /= shares.sum()
    mean, scaling = sample.features.mean(axis=0), _scaling(sample.features, targets)
    inputs = np.column_stack([(sample.features - mean) @ scaling, np.full(len(targets), 10)])
    inputs, first = inputs.astype(np.float32), sample.features @ start.kernel + start.bias

    def cost(flat: Floats) -> tuple[float, Floats]:
        change = np.float32(flat).reshape(-1, len(columns))
        logits = first.copy()
        logits[:, columns] += inputs @ change
        logs = log_softmax(logits, axis=1)
        errors = (np.exp(logs[:, columns]) - targets[:, columns]) * shares[:, None]
        loss = _PENALTY / 2 * np.square(change).sum() - logs[targets] @ shares
        return float(loss), np.float64(inputs.T @ errors + _PENALTY * change).ravel()

    nothing = np.zeros(inputs.shape[1] * len(columns))
    found = minimize(cost, nothing, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x
    change = found.reshape(-1, len(columns))
    kernel, bias = start.kernel.copy(), start.bias.copy()
    kernel[:, columns] += (added := scaling @ change[:-1])
    bias[columns] += 10 * change[-1] - mean @ added
    return LastLayer(kernel, bias)


def _scaling(features: Floats, targets: Floats) -> Floats:
    """A matrix that shrinks the directions of variation within labels, such as lighting."""
    means = np.float32(targets.T) @ features / np.maximum(targets.sum(axis=0), 1)[:, None]
    # With fewer examples than features, working within their span is many times quicker.
    span, _ = np.linalg.qr(features.T)
    residuals = np.float32(features - means[targets.argmax(axis=1)]) @ span
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    return np.asarray(
        span @ axes / np.sqrt(variances.clip(0) + _SHRINKAGE * variances.mean() + 1e-8)
    )
