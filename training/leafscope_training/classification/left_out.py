"""Cross-validates: scores photos with networks that were trained without their source or label."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from leafscope.classification.decision import PassOutput
from leafscope.classification.passes import averaged_output
from leafscope.classification.views import views_of
from leafscope.domain.leaves import Specimen
from leafscope.execution.parallel import in_parallel
from leafscope.models.manifest import Manifest, Pass
from leafscope_training.classification.folds import Fold
from leafscope_training.classification.scored import Novelty, ScoredPhoto, novelty_of
from leafscope_training.classification.trained_networks import runner, summarised
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.engine.task import TrainedPass

_RULED_OUT = -50
"""The logit of a label that a fold's network was not taught."""


def scored_without(
    fold: Fold,
    manifest: Manifest,
    trained: Sequence[tuple[TrainedPass, Sequence[LabelledPhoto]]],
    val: Sequence[LabelledPhoto],
    specimen_of: Callable[[LabelledPhoto], Specimen],
) -> Iterator[ScoredPhoto]:
    """Retrain each pass without the fold, and score the fold's validation photos with it.

    In `trained`, each pass comes with the photos that its training examples were made from.
    """
    taught = {photo.label for photo in trained[0][1] if not fold.leaves_out(photo)}
    unseen = [photo for photo in val if fold.leaves_out(photo) and not photo.is_other_crop]
    specimens = list(in_parallel(specimen_of, unseen))
    is_taught = {each.label: each.label in taught for each in manifest.labels}
    by_pass = [
        _pass_outputs(fold, network, *each, specimens, is_taught)
        for network, each in zip(manifest.passes, trained, strict=True)
    ]
    for photo, specimen, *pass_outputs in zip(unseen, specimens, *by_pass, strict=True):
        novelty = Novelty.SOURCE if photo.label in taught else novelty_of(photo.label, taught)
        yield ScoredPhoto(pass_outputs, photo.label, novelty, specimen.leaf is not None)


def _pass_outputs(
    fold: Fold,
    network: Pass,
    trained: TrainedPass,
    photos: Sequence[LabelledPhoto],
    specimens: Sequence[Specimen],
    is_taught: dict[str, bool],
) -> list[PassOutput]:
    kept = np.flatnonzero([not fold.leaves_out(photo) for photo in photos])
    # The examples that follow the photos are drawn non-leaves.
    retrained = trained.retrain(np.append(kept, np.arange(len(photos), len(trained.examples))))
    prototypes, _ = summarised(trained, retrained, photos, kept, list(is_taught))
    run = runner(retrained, trained.recipe.cache_trunk)
    inputs = in_parallel(lambda x: [*map(trained.encode, views_of(x, network))], specimens)
    known = list(is_taught.values())
    return [
        averaged_output(np.where(known, out["logits"], _RULED_OUT), out["features"], prototypes)
        for out in (run(np.array(views)) for views in inputs)
    ]
