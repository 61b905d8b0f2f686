import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import softmax

from leafscope.classification.decision import PassOutput, combine_passes, settles
from leafscope.errors import SetupError
from leafscope.models.manifest import NEVER, Label, Pass
from leafscope_training.classification.calibration import calibrate
from leafscope_training.classification.folds import assign_folds
from leafscope_training.classification.label_records import is_proved, look_alikes
from leafscope_training.classification.prototypes import fit_prototypes
from leafscope_training.classification.scored import Novelty, ScoredPhoto
from leafscope_training.classification.thresholds import least_confidence, mixing_weights, passed_by
from leafscope_training.dataset.manifest import LabelledPhoto
from leafscope_training.evaluation.scores import calibration_error
from leafscope_training.evaluation.severity import concordance
from leafscope_training.recipes.recipe import Abstention


def test_an_overconfident_pass_is_cooled_and_a_useless_one_ignored():
    rng = np.random.default_rng(0)
    true = rng.normal(0, 2, (2000, 4))
    logits = np.stack([3 * true, rng.normal(size=true.shape)], axis=1)
    truths = np.array([rng.choice(4, p=softmax(each)) for each in true])
    assert mixing_weights(logits, truths) == pytest.approx([1 / 3, 0], abs=0.06)


@given(st.lists(st.floats(0, 1)), st.floats(0, 0.99))
def test_no_more_than_the_share_pass(confidence, share):
    confidence = np.array(confidence)
    assert np.sum(confidence >= passed_by(confidence, share)) <= share * len(confidence)


def test_thresholds_hold_on_new_sources_and_untaught_diseases():
    names, rng = ["okra/healthy", "okra/rust", "okra/spot"], np.random.default_rng(0)

    def photos(novelty, signal):
        for truth in rng.integers(3, size=600):
            pass_output = PassOutput(signal * np.eye(3)[truth] + rng.normal(0, 1.5, 3), "", 0.1)
            yield ScoredPhoto([pass_output], names[truth] if signal else "okra/wilt", novelty)

    known, new = list(photos(Novelty.NOTHING, 9)), list(photos(Novelty.SOURCE, 2))
    untaught = list(photos(Novelty.DISEASE, 0))
    labels = [Label(label=name, display_name=name) for name in names]
    goals = Abstention(folds=2, least_probability=0.5, untaught_answered=0.2)
    calibration = calibrate(known + new + untaught, 1, "", labels, goals)
    passes = [Pass(name="a", input_size=1, parameters=1, calibrations={"": calibration})]

    def answers(seen):
        decided = ((photo, photo.replay(passes, labels)) for photo in seen)
        return [(photo.label, names[d.ranking[0]]) for photo, d in decided if not d.doubt]

    assert len(answers(known)) > 550
    assert np.mean([truth == said for truth, said in answers(new)]) >= 0.9
    assert len(answers(untaught)) <= 0.2 * 600
    assert sum(said == "okra/healthy" for _, said in answers(untaught)) <= 0.02 * 600

    def settled(seen):
        return [
            p for p in seen if settles(combine_passes(p.pass_outputs, calibration), calibration)
        ]

    assert calibration.settle_from > calibration.answer_from
    assert calibration.healthy_to == pytest.approx(0.1)
    assert len(settled(known)) > 300
    assert len(settled(untaught)) <= 0.005 * len(untaught + new)


def test_sources_that_share_a_label_are_left_out_in_different_folds():
    kinds = {"a": "x/rust x/healthy no_leaf", "b": "x/rust x/healthy", "c": "y/spot y/healthy"}
    photos = [
        LabelledPhoto(None, x, source=s) for s, labels in kinds.items() for x in labels.split()
    ]
    folds = assign_folds(photos, 3)
    assert sorted(source for fold in folds for source in fold.sources) == ["a", "b", "c"]
    assert not any({"a", "b"} <= fold.sources for fold in folds)
    assert not any(fold.leaves_out(photos[2]) for fold in folds)
    with pytest.raises(SetupError, match="under two labels"):
        assign_folds(photos[:2], 2)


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
    truths = ["good"] * 9 + ["confused"] * 5 + ["rare"] * 2
    answers = ["good"] * 6 + ["confused"] * 8 + ["rare"] * 2
    assert [is_proved(x, truths, answers) for x in ("good", "confused", "rare")] == [1, 0, 0]
    assert [look_alikes(x, truths, answers) for x in ("good", "rare")] == [("confused",), ()]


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
