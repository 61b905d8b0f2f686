"""Cross-validates teaching, and sets the taught labels' thresholds from the held-out results."""

from collections.abc import Sequence

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from leafscope.classification.concluding import finding_of
from leafscope.classification.decision import cascade, decide
from leafscope.domain.findings import ClassifyOptions, Finding
from leafscope.domain.labels import crop_of
from leafscope.models.manifest import NEVER, Manifest, Pass
from leafscope_training.classification.label_records import is_proved, look_alikes
from leafscope_training.classification.sample import FeatureSample
from leafscope_training.classification.scored import Novelty, ScoredPhoto
from leafscope_training.classification.thresholds import least_confidence
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.evaluation.diagnosing import Case
from leafscope_training.teaching.encoding import EncodedPhoto
from leafscope_training.teaching.fitting import PassArrays

PRECISION = 0.92
"""The precision that a taught label must reach. It allows for a few mislabelled photos."""
_WANTED_PRECISION = 0.95
"""The precision that is used instead wherever the photos can prove it."""
_LEAST_PROBABILITY = 0.6
_FOLDS = 5


def taught_passes(
    passes: Sequence[PassArrays], photos: Sequence[EncodedPhoto], manifest: Manifest
) -> list[PassArrays]:
    """Refit each pass's last layer with these photos, for the manifest's labels."""
    taught, labels = [], [each.label for each in manifest.labels]
    for number, each in enumerate(passes):
        features = [photo.training[number] for photo in photos]
        truths = np.repeat([each.photo.label for each in photos], [*map(len, features)])
        examples = FeatureSample(
            np.concatenate(features), truths, np.full(len(truths), manifest.title)
        )
        taught.append(each.taught(examples, labels))
    return taught


def cross_validated(
    passes: Sequence[PassArrays], photos: Sequence[EncodedPhoto], manifest: Manifest
) -> list[ScoredPhoto]:
    """Score each photo with passes that were taught with no photo of the same leaf."""
    truths, groups = [x.photo.label for x in photos], [x.photo.group for x in photos]
    folds = StratifiedGroupKFold(_FOLDS, shuffle=True, random_state=0).split(truths, truths, groups)
    scored = {}
    for kept, left_out in folds:
        taught = taught_passes(passes, [photos[index] for index in kept], manifest)
        for index in left_out:
            photo = photos[index]
            pass_outputs = [each.predict(x) for each, x in zip(taught, photo.served, strict=True)]
            scored[index] = ScoredPhoto(
                pass_outputs, truths[index], shows_a_leaf=photo.shows_a_leaf
            )
    return [scored[index] for index in range(len(photos))]


def calibrated(manifest: Manifest, scored: Sequence[ScoredPhoto], new: Sequence[str]) -> Manifest:
    """Return the manifest with thresholds for the new labels, and each taught label's record."""
    # Without the original photos, nothing can show again that an early pass may settle a photo.
    passes = [_with(each, settle_from=NEVER) for each in manifest.passes]
    names, truths = [each.label for each in manifest.labels], [photo.label for photo in scored]
    for depth, network in enumerate(passes, start=1):
        evidence = [cascade(passes[:depth], photo.pass_outputs[:depth])[0] for photo in scored]
        chances = np.exp([each.log_probabilities for each in evidence])
        guesses = np.take(names, chances.argmax(axis=1))
        confidence = chances.max(axis=1) * np.isin(guesses, truths)
        wanted, allowed = (
            least_confidence(confidence, guesses == truths, goal, _LEAST_PROBABILITY)
            for goal in (_WANTED_PRECISION, PRECISION)
        )
        least = allowed if wanted == NEVER else wanted
        earlier = next(iter(network.calibrations.values())).answer_from_by_label
        retaught = [label for label in earlier if label in truths]
        by_label = earlier | dict.fromkeys([*new, *retaught], least)
        passes[depth - 1] = _with(network, answer_from_by_label=by_label)

    on_trial = [each.model_copy(update={"answerable": True}) for each in manifest.labels]
    decisions = [photo.replay(passes, on_trial) for photo in scored]
    best = [names[each.ranking[0]] for each in decisions]
    answers = ["" if each.doubt else label for each, label in zip(decisions, best, strict=True)]
    labels = []
    for each in manifest.labels:
        if each.label in new or (each.label in truths and not each.answerable):
            record = {
                "answerable": is_proved(each.label, truths, answers),
                "look_alikes": look_alikes(each.label, truths, best),
            }
            each = each.model_copy(update=record)
        labels.append(each)
    return manifest.model_copy(update={"labels": labels, "passes": passes})


def case_of(photo: LabelledPhoto, scored: ScoredPhoto, manifest: Manifest) -> Case:
    """Turn a photo's cross-validated outputs into the findings that the taught model would give."""

    def finding(depth: int, crop: str = "") -> Finding:
        networks, pass_outputs = manifest.passes[:depth], scored.pass_outputs[:depth]
        evidence, calibration = cascade(networks, pass_outputs, scored.shows_a_leaf)
        decision = decide(evidence, calibration, manifest.labels, crop)
        options = ClassifyOptions(max_predictions=len(manifest.labels))
        return finding_of(manifest, decision, evidence, depth, None, options)

    depth = len(manifest.passes)
    return Case(
        photo, Novelty.NOTHING, finding(depth), finding(1), finding(depth, crop_of(photo.label))
    )


def _with(network: Pass, **changes: object) -> Pass:
    """The pass with these changes to its calibration for every setting."""
    changed = {name: each.model_copy(update=changes) for name, each in network.calibrations.items()}
    return network.model_copy(update={"calibrations": changed})
