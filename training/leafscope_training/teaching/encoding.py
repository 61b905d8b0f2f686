"""Runs a classifier's frozen networks on the photos that it is to be taught with."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from rich.console import Console
from rich.progress import track

from leafscope.classification.passes import LoadedPass
from leafscope.classification.views import views_of
from leafscope.domain.labels import crop_of
from leafscope.domain.leaves import Specimen
from leafscope.execution.parallel import in_parallel
from leafscope.imaging import Pixels
from leafscope.models.manifest import Pass
from leafscope.models.runtime import Floats
from leafscope_training.classification.camera import relit, through_lens
from leafscope_training.classification.cut_outs import random_cut_out
from leafscope_training.classification.outlines import Outlines
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.synthesis.effects import randomly_turned

# Few photos get more random views each, within a number that takes about half a minute.
_RANDOM_VIEWS = 700
_MOST_FOR_A_PHOTO = 8


@dataclass(frozen=True)
class EncodedPhoto:
    """For each pass, the features of a photo's views."""

    photo: LabelledPhoto
    shows_a_leaf: bool
    served: list[Floats]
    """Of the views that the service would use."""
    training: list[Floats]
    """Of those, and of some random ones."""


def encode(photos: Sequence[LabelledPhoto], passes: Sequence[LoadedPass]) -> list[EncodedPhoto]:
    """Find each photo's largest leaf, and encode its views."""
    extra, outlines = min(_RANDOM_VIEWS // len(photos), _MOST_FOR_A_PHOTO), Outlines()

    def one(index: int) -> EncodedPhoto:
        photo, rng = photos[index], np.random.default_rng(index)
        specimen, served, training = outlines.specimen_of(photo), [], []
        for each in passes:
            views = views_of(specimen, each.network)
            varied = [_random_view(specimen, photo, each.network, n, rng) for n in range(extra)]
            training.append(each.run(np.array(views + varied, np.float32))["features"])
            served.append(training[-1][: len(views)])
        return EncodedPhoto(photo, specimen.leaf is not None, served, training)

    encoded = in_parallel(one, range(len(photos)))
    return list(
        track(encoded, "Encoding", len(photos), console=Console(stderr=True), transient=True)
    )


def _random_view(
    specimen: Specimen, photo: LabelledPhoto, network: Pass, number: int, rng: np.random.Generator
) -> Pixels:
    """Cut-outs and frames in turn. Frames are always taught, for when the finder is down."""
    if network.views == "leaf" and specimen.leaf is not None and number % 2 == 0:
        return random_cut_out(specimen.leaf, crop_of(photo.label), network.input_size, rng)
    (frame,) = views_of(Specimen(specimen.frame), network)
    (turned,) = randomly_turned(rng, frame)
    return through_lens(relit(turned, rng), rng)
