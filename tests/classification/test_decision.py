import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.classification.decision import Look, decide, probabilities, settles
from leafscope.models.manifest import Calibration, Label
from leafscope.v1.classification_pb2 import Doubt

NAMES = ("corn/rust", "corn/blight", "potato/blight", "no_leaf")
LABELS = [Label(label=n, display_name=n, answerable=n != "corn/blight") for n in NAMES]
CALIBRATION = Calibration(weights=[1], answer_from=0.9, familiar_to=10, settle_from=0.99)


def look(*chances, distance=1):
    return Look(np.log(np.add(chances, 1e-9)), "lab", distance)


@pytest.mark.parametrize(
    ("seen", "crop", "best", "doubt"),
    [
        (look(0.95, 0, 0.05, 0), "", "corn/rust", Doubt.DOUBT_UNSPECIFIED),
        (look(0.6, 0, 0.4, 0), "", "corn/rust", Doubt.DOUBT_AMBIGUOUS),
        (look(0.6, 0, 0.4, 0), "potato", "potato/blight", Doubt.DOUBT_UNSPECIFIED),
        (look(0.999, 0, 0.001, 0), "potato", "potato/blight", Doubt.DOUBT_OTHER_CROP),
        (look(0.6, 0, 0, 0.4), "corn", "corn/rust", Doubt.DOUBT_AMBIGUOUS),
        (look(1, 0, 0, 0, distance=11), "corn", "corn/rust", Doubt.DOUBT_UNFAMILIAR),
        (look(0, 1, 0, 0), "", "corn/blight", Doubt.DOUBT_WEAK_LABEL),
        (look(0.4, 0, 0, 0.6), "corn", "no_leaf", Doubt.DOUBT_NO_LEAF),
    ],
)
def test_decisions(seen, crop, best, doubt):
    decision = decide([seen], CALIBRATION, LABELS, crop)
    assert (NAMES[decision.ranking[0]], decision.doubt) == (best, doubt)


@given(st.lists(st.floats(-30, 30), min_size=4, max_size=4), st.sampled_from(["corn", "potato"]))
def test_a_hint_never_turns_a_non_leaf_into_a_diagnosis(logits, crop):
    looks = [Look(np.array(logits), "lab", 1)]
    plain, hinted = (decide(looks, CALIBRATION, LABELS, each) for each in ("", crop))
    assert (plain.doubt == Doubt.DOUBT_NO_LEAF) == (hinted.doubt == Doubt.DOUBT_NO_LEAF)
    assert hinted.probabilities.sum() == pytest.approx(1)


def test_passes_are_mixed_by_their_weights():
    mixed = probabilities([look(0.8, 0.2), look(0.1, 0.9)], [1, 0.5])
    assert mixed == pytest.approx([4 / 7, 3 / 7])


def test_only_a_sure_and_familiar_photo_is_settled():
    looks = (look(1, 0, 0, 0), look(0.98, 0.02, 0, 0), look(1, 0, 0, 0, distance=11))
    assert [settles([each], CALIBRATION) for each in looks] == [True, False, False]


def test_a_model_that_proved_no_answer_does_not_blame_the_photo():
    never = CALIBRATION.model_copy(update={"answer_from": 2})
    assert decide([look(1, 0, 0, 0)], never, LABELS).doubt == Doubt.DOUBT_WEAK_LABEL
