import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from leafscope.classification.decision import Decision, Look
from leafscope.models.manifest import Label
from leafscope_training.classification.calibration import (
    NEVER,
    SeenPhoto,
    least_confidence,
    mixing_weights,
    without_weak_labels,
)
from leafscope_training.classification.prototypes import fit_prototypes
from leafscope_training.evaluation.scores import calibration_error
from leafscope_training.evaluation.severity import concordance


def test_an_overconfident_pass_is_cooled_and_a_useless_one_ignored():
    rng = np.random.default_rng(0)
    trials = [
        SeenPhoto(
            [Look(3 * logits, "", 0), Look(rng.normal(size=4), "", 0)],
            rng.choice(4, p=softmax(logits)),
        )
        for logits in rng.normal(0, 2, (2000, 4))
    ]
    assert mixing_weights(trials, 2) == pytest.approx([1 / 3, 0], abs=0.06)


@given(st.lists(st.booleans(), min_size=1), st.floats(0.5, 0.99))
def test_answers_above_the_threshold_meet_the_goal(right, goal):
    confidence, right = np.linspace(0.3, 1, len(right)), np.array(right)
    threshold = least_confidence(confidence, right, goal, 0.5)
    assert threshold == NEVER or (
        threshold >= 0.5 and right[confidence >= threshold].mean() >= goal
    )


def test_a_few_lucky_photos_prove_nothing():
    thresholds = [least_confidence(np.ones(n), np.ones(n, bool), 0.95, 0.8) for n in (10, 30)]
    assert thresholds == [NEVER, 0.8]


def test_a_label_with_few_photos_or_many_wrong_answers_is_barred():
    labels = [Label(label=name, display_name=name) for name in ("a/good", "a/confused", "a/rare")]
    truths, answers = [0] * 9 + [1] * 5 + [2] * 2, [0] * 6 + [1] * 8 + [2] * 2
    decisions = [Decision(None, [answer], 0) for answer in answers]
    kept = without_weak_labels(labels, decisions, truths)
    assert [label.answerable for label in kept] == [True, False, False]


def test_prototypes_tell_the_setting_and_find_strangers_far():
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(3, 16))
    features = np.repeat(centres[:2], 50, axis=0) + rng.normal(0, 0.1, (100, 16))
    prototypes = fit_prototypes(features, [("a", "lab")] * 50 + [("a", "field")] * 50)
    (_, near), (setting, _), (_, far) = map(prototypes.nearest, centres)
    assert setting == "field"
    assert far > 10 * near


def test_calibration_error():
    assert calibration_error([0.9, 0.9, 0.5, 0.5], [True, True, True, False]) == pytest.approx(0.05)


def test_concordance_punishes_bias_that_correlation_ignores():
    assert concordance([1, 2, 3], [1, 2, 3]) == 1
    assert concordance([1, 2, 3], [2, 3, 4]) == pytest.approx(4 / 7)
