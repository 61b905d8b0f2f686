import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.classification.advice import reason_for
from leafscope.classification.decision import PassOutput, combine_passes, decide, settles
from leafscope.classification.plants import decide_plant, packed, unpacked
from leafscope.domain.findings import Doubt
from leafscope.domain.leaves import Leaf, Specimen
from leafscope.errors import InvalidInputError
from leafscope.models.manifest import Calibration, Label

NAMES = ("corn/rust", "corn/blight", "corn/spot", "corn/healthy", "potato/blight", "no_leaf")
LABELS = [Label(label=n, display_name=n, answerable=n != "corn/blight") for n in NAMES]
CALIBRATION = Calibration(
    weights=[1],
    answer_from=0.9,
    familiar_to=10,
    settle_from=0.99,
    healthy_from=0.93,
    crop_from=0.9,
    diseased_from=0.9,
    plant_exponent=0.5,
)


def seen(rust=0, blight=0, spot=0, healthy=0, potato=0, no_leaf=0, distance=1, leaf=True):
    logits = np.log(np.add([rust, blight, spot, healthy, potato, no_leaf], 1e-9))
    return combine_passes([PassOutput(logits, "lab", distance)], CALIBRATION, leaf)


@pytest.mark.parametrize(
    ("evidence", "crop", "best", "doubt"),
    [
        (seen(rust=0.95, potato=0.05), "", "corn/rust", Doubt.NONE),
        (seen(rust=0.6, potato=0.4), "", "corn/rust", Doubt.AMBIGUOUS),
        (seen(rust=0.15, potato=0.85), "potato", "potato/blight", Doubt.NONE),
        (seen(rust=0.6, potato=0.4), "potato", "potato/blight", Doubt.AMBIGUOUS),
        (seen(rust=0.999, potato=0.001), "potato", "potato/blight", Doubt.OTHER_CROP),
        (seen(rust=0.6, no_leaf=0.4), "corn", "corn/rust", Doubt.AMBIGUOUS),
        (seen(rust=1, distance=11), "corn", "corn/rust", Doubt.UNFAMILIAR),
        (seen(blight=1), "", "corn/blight", Doubt.WEAK_LABEL),
        (seen(rust=0.4, no_leaf=0.6), "corn", "no_leaf", Doubt.NO_LEAF),
        (seen(rust=0.6, spot=0.4), "", "corn/rust", Doubt.AMBIGUOUS),
        (seen(rust=0.4, spot=0.3, blight=0.3), "", "corn/rust", Doubt.UNKNOWN_DISEASE),
        (seen(healthy=0.95, rust=0.05), "", "corn/healthy", Doubt.NONE),
        (seen(healthy=0.91, rust=0.09), "", "corn/healthy", Doubt.AMBIGUOUS),
        (seen(healthy=0.5, potato=0.5), "corn", "corn/healthy", Doubt.AMBIGUOUS),
        (seen(healthy=0.95, rust=0.05, leaf=False), "", "corn/healthy", Doubt.NO_SINGLE_LEAF),
        (seen(healthy=0.99, rust=0.01, leaf=False), "", "corn/healthy", Doubt.NONE),
        (seen(rust=0.95, healthy=0.05, leaf=False), "", "corn/rust", Doubt.NONE),
    ],
)
def test_decisions(evidence, crop, best, doubt):
    decision = decide(evidence, CALIBRATION, LABELS, crop)
    assert (NAMES[decision.ranking[0]], decision.doubt) == (best, doubt)


@pytest.mark.parametrize(
    ("evidence", "crop", "diseased"),
    [
        (seen(rust=1), "corn", True),
        (seen(healthy=1), "corn", False),
        (seen(rust=0.6, spot=0.4), "corn", True),
        (seen(rust=0.6, healthy=0.4), "corn", False),
        (seen(rust=0.6, potato=0.4), "", True),
        (seen(rust=1, distance=11), "", False),
    ],
)
def test_the_crop_and_the_health_are_found_apart_from_the_label(evidence, crop, diseased):
    decision = decide(evidence, CALIBRATION, LABELS)
    assert (decision.sure_crop, decision.sure_diseased) == (crop, diseased)


@given(st.lists(st.floats(-30, 30), min_size=6, max_size=6), st.sampled_from(["corn", "potato"]))
def test_a_hint_never_turns_a_non_leaf_into_a_diagnosis(logits, crop):
    evidence = combine_passes([PassOutput(np.array(logits), "lab", 1)], CALIBRATION)
    plain, hinted = (decide(evidence, CALIBRATION, LABELS, each) for each in ("", crop))
    assert (plain.doubt == Doubt.NO_LEAF) == (hinted.doubt == Doubt.NO_LEAF)
    assert hinted.probabilities.sum() == pytest.approx(1)


def test_passes_are_mixed_by_their_weights():
    pass_outputs = [PassOutput(np.log(each), "lab", 1) for each in ([0.8, 0.2], [0.1, 0.9])]
    mixed = combine_passes(pass_outputs, CALIBRATION.model_copy(update={"weights": [1, 0.5]}))
    assert np.exp(mixed.log_probabilities) == pytest.approx([4 / 7, 3 / 7])


def test_only_a_sure_and_familiar_photo_is_settled():
    photos = (seen(rust=1), seen(rust=0.98, spot=0.02), seen(rust=1, distance=11))
    assert [settles(each, CALIBRATION) for each in photos] == [True, False, False]


def test_a_model_that_proved_no_answer_does_not_blame_the_photo():
    never = CALIBRATION.model_copy(update={"answer_from": 2})
    assert decide(seen(rust=1), never, LABELS).doubt == Doubt.WEAK_LABEL


def test_a_taught_label_has_its_own_threshold():
    taught = CALIBRATION.model_copy(update={"answer_from_by_label": {"corn/spot": 0.7}})
    photos = (seen(spot=0.8, rust=0.2), seen(rust=0.8, spot=0.2))
    assert [decide(each, taught, LABELS).doubt for each in photos] == [Doubt.NONE, Doubt.AMBIGUOUS]


@pytest.mark.parametrize("evidence", [seen(rust=0.6, spot=0.4), seen(rust=1, distance=11)])
def test_a_leaf_on_a_plain_background_is_never_to_be_retaken_so(evidence):
    decision, pixels = decide(evidence, CALIBRATION, LABELS), np.zeros((9, 9, 3), np.uint8)
    plain, cluttered = (
        reason_for(decision, LABELS, Specimen(pixels, Leaf(pixels, pixels[..., 0]), each), False)
        for each in (False, True)
    )
    assert "plain background" in cluttered
    assert "plain background" not in plain


LIKELY = [seen(rust=0.8, spot=0.2), seen(rust=0.85, spot=0.15), seen(rust=0.82, spot=0.18)]


@pytest.mark.parametrize(
    ("photos", "doubt"),
    [
        (LIKELY, Doubt.NONE),
        (LIKELY[:1] * 3, Doubt.AMBIGUOUS),
        ([seen(rust=1), seen(healthy=1), seen(healthy=0.99, rust=0.01)], Doubt.NONE),
        ([seen(rust=1), seen(rust=0.99, spot=0.01), seen(spot=0.95)], Doubt.PHOTOS_DISAGREE),
        ([seen(rust=1), seen(potato=0.999, rust=0.001)], Doubt.PHOTOS_DISAGREE),
        ([seen(rust=1, distance=11), seen(rust=0.99, distance=12), LIKELY[0]], Doubt.UNFAMILIAR),
    ],
    ids=["add up", "sent thrice", "healthy leaves", "two diseases", "two crops", "unfamiliar"],
)
def test_a_plants_photos(photos, doubt):
    decision, _ = decide_plant(photos, CALIBRATION, LABELS)
    assert (NAMES[decision.ranking[0]], decision.doubt) == ("corn/rust", doubt)


def test_a_plant_is_healthy_only_if_most_of_its_photos_are():
    sure = [seen(healthy=0.97, rust=0.03), seen(healthy=0.96, rust=0.04)]
    unsure = [seen(healthy=0.85, rust=0.15), seen(healthy=0.88, spot=0.12)]
    plants = (sure + unsure[:1], sure[:1] + unsure)
    doubts = [decide_plant(each, CALIBRATION, LABELS)[0].doubt for each in plants]
    assert doubts == [Doubt.NONE, Doubt.AMBIGUOUS]


def test_a_plants_probability_never_exceeds_its_surest_photos():
    assert decide_plant(LIKELY, CALIBRATION, LABELS)[0].probabilities.max() == pytest.approx(0.85)


def test_evidence_travels_and_is_refused_if_changed():
    numbers = packed(evidence := seen(rust=0.7, spot=0.3, leaf=False))
    back = unpacked(numbers, len(LABELS))
    assert back.log_probabilities == pytest.approx(evidence.log_probabilities)
    assert (back.is_familiar, back.shows_a_leaf) == (True, False)
    for changed in ((), numbers[:-1], (*numbers[:-1], float("nan"))):
        with pytest.raises(InvalidInputError, match="evidence"):
            unpacked(changed, len(LABELS))


def test_an_unusual_leaf_may_be_called_diseased_but_not_healthy():
    strict = CALIBRATION.model_copy(update={"healthy_to": 0.5})
    photos = [seen(healthy=1, distance=0.4), seen(healthy=1, distance=0.6), seen(rust=1)]
    doubts = [decide(each, strict, LABELS).doubt for each in photos]
    assert doubts == [Doubt.NONE, Doubt.UNFAMILIAR, Doubt.NONE]

    plant = [seen(healthy=0.99, rust=x, distance=0.6) for x in (0.001, 0.002, 0.003)]
    sent = [unpacked(packed(each), len(LABELS)) for each in plant]
    assert decide_plant(sent, strict, LABELS)[0].doubt
    assert not decide_plant(sent, CALIBRATION, LABELS)[0].doubt
