"""Scores a generator's samples against real photos, using the shipped classifier."""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.metrics.pairwise import polynomial_kernel
from sklearn.neighbors import KNeighborsClassifier

from leafscope.classification.service import Classifier
from leafscope.domain.findings import ClassifyOptions
from leafscope.domain.leaves import Specimen
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import Pixels, read, resize
from leafscope.models.runtime import Floats
from leafscope_training.dataset.manifest import LabelledPhoto

_REAL_A_LABEL = 40
_THUMBNAIL = 16


class SampleScorer:
    """Measures how realistic, recognisable and varied a generator's samples are.

    Real photos are first reduced to the generator's size, so that blur alone is not penalised.
    """

    def __init__(self, photos: Mapping[str, Sequence[LabelledPhoto]], size: int) -> None:
        self._classifier = Classifier.load()
        self._known = {each.label for each in self._classifier.describe_model().labels}
        self._real, self._spreads = {}, {}
        for label, own in photos.items():
            some = own[:: max(len(own) // _REAL_A_LABEL, 1)][:_REAL_A_LABEL]
            pixels = [resize(read(photo.path), size, size) for photo in some]
            self._real[label], self._spreads[label] = self._features(pixels), _spread(pixels)
        self._all_real = np.concatenate(list(self._real.values()))

    def kernel_distance(self, samples: Sequence[Pixels]) -> float:
        """Compute the kernel inception distance (Binkowski et al., 2018). Real photos give zero."""
        scale = self._all_real.std()
        real, fake = self._all_real / scale, self._features(samples) / scale
        within = [polynomial_kernel(x)[~np.eye(len(x), dtype=bool)].mean() for x in (real, fake)]
        return float(sum(within) - 2 * polynomial_kernel(real, fake).mean())

    def score(self, label: str, samples: Sequence[Pixels]) -> tuple[float, float]:
        """Return the share of samples recognised as `label`, and their relative variety.

        A label that the classifier does not know is recognised by the nearest real photo.
        """
        if label in self._known:
            found = [
                r.predictions[0].label
                for r in in_parallel(
                    lambda x: self._classifier.classify(Specimen(x), ClassifyOptions()), samples
                )
            ]
        else:
            truths = [name for name, real in self._real.items() for _ in real]
            nearest = KNeighborsClassifier(1).fit(self._all_real, truths)
            found = nearest.predict(self._features(samples)).tolist()
        return round(found.count(label) / len(found), 3), round(
            _spread(samples) / self._spreads[label], 3
        )

    def _features(self, photos: Sequence[Pixels]) -> Floats:
        return np.array(list(in_parallel(self._classifier.features, photos)))


def _spread(photos: Sequence[Pixels]) -> float:
    """The mean distance between thumbnails. Features would take speckle for variety."""
    thumbnails = [resize(photo, _THUMBNAIL, _THUMBNAIL).ravel() for photo in photos]
    return float(pdist(thumbnails).mean()) + 1 if len(photos) > 1 else np.inf
