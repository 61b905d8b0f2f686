"""Fits a pass's prototypes to the features of its training examples."""

import numpy as np
from sklearn.decomposition import PCA

from leafscope.classification.familiarity import Prototypes, unit_length
from leafscope.models.runtime import Floats

_DIMENSIONS = 256
_SHRINKAGE = 0.05


def fit_prototypes(features: Floats, kinds: list[tuple[str, str]]) -> Prototypes:
    """Compute the whitened mean features of each (label, setting) in `kinds`.

    Whitening is by the covariance within kinds, so that ordinary variation adds little distance.
    """
    features = unit_length(features)
    keys, members = np.unique(np.array(kinds), axis=0, return_inverse=True)
    means = np.stack([features[members == index].mean(axis=0) for index in range(len(keys))])
    basis = PCA(min(_DIMENSIONS, *features.shape), random_state=0).fit(features).components_.T
    residuals = (features - means[members]) @ basis
    variances, axes = np.linalg.eigh(residuals.T @ residuals / len(residuals))
    projection = basis @ axes / np.sqrt(variances + _SHRINKAGE * variances.mean() + 1e-8)
    mean = means.mean(axis=0)
    return Prototypes(mean, projection, unit_length((means - mean) @ projection), keys[:, 1])
