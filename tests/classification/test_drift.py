import numpy as np
import pytest

from leafscope.classification.decision import PassOutput, cascade
from leafscope.classification.drift import drift_ranks
from leafscope.models.manifest import NEVER, Calibration, Pass
from leafscope_training.classification.drift_reference import with_drift_references
from leafscope_training.classification.scored import Novelty, ScoredPhoto

CALIBRATION = Calibration(weights=[1], answer_from=0.9, familiar_to=1, settle_from=NEVER)
PASS = Pass(name="a", input_size=1, parameters=1, calibrations={"": CALIBRATION})


def photos(seed, distance, margin, novelty=Novelty.NOTHING):
    rng = np.random.default_rng(seed)
    outputs = [
        PassOutput(np.array([rng.normal(margin), 0]), "", rng.normal(distance, 0.05))
        for _ in range(500)
    ]
    return [ScoredPhoto([each], "okra/rust", novelty) for each in outputs]


def shares_past_the_ninth_decile(traffic, passes):
    evidence = [cascade(passes, each.pass_outputs)[0] for each in traffic]
    ranks = [drift_ranks(each, passes[0].drift_reference) for each in evidence]
    return np.mean([(each.distance > 0.9, each.uncertainty > 0.9) for each in ranks], axis=0)


def test_like_traffic_ranks_evenly_and_other_crops_are_no_part_of_the_reference():
    passes = with_drift_references([PASS], photos(0, 0.3, 4) + photos(1, 0.6, 0, Novelty.CROP))
    assert passes[0].drift_reference.photos == 500
    like = shares_past_the_ninth_decile(photos(2, 0.3, 4), passes)
    assert like == pytest.approx([0.1, 0.1], abs=0.04)
    assert min(shares_past_the_ninth_decile(photos(3, 0.6, 0), passes)) > 0.9


def test_a_bundle_with_no_reference_gives_no_ranks():
    evidence, _ = cascade([PASS], photos(0, 0.3, 4)[0].pass_outputs)
    assert drift_ranks(evidence, PASS.drift_reference) is None
