import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import SAMPLE, encoded, leaf
from leafscope.client import Outcome
from leafscope.domain import findings
from leafscope.domain.findings import Doubt, Finding, Prediction
from leafscope.domain.measurements import Measurement, Severity
from leafscope.gateway import agreement
from leafscope.severity.grading import graded
from leafscope.severity.rules import Rules
from leafscope.v1 import classification_pb2

RULES = Rules()
HEALTHY, DISEASED = findings.Outcome.HEALTHY, findings.Outcome.DISEASED


def finding(outcome, doubt=Doubt.NONE, **prediction):
    best = Prediction(**{"label": "a/b", "probability": 0.9, "display_name": "B"} | prediction)
    return Finding(outcome=outcome, predictions=(best,), doubt=doubt)


def severity_of(percent, label=""):
    measurement = Measurement(photo_area=200, leaf_area=100, dead_area=percent)
    return Severity(measurement, graded(RULES.find(label, "network"), measurement.percent))


@given(
    st.sampled_from([HEALTHY, DISEASED]),
    st.floats(0, 100) | st.floats(0, 12),
    st.sampled_from(["", "coffee"]),
)
def test_a_diagnosis_never_contradicts_itself(outcome, percent, label):
    measured = severity_of(percent, label)
    outcome = agreement.checked_against(finding(outcome), measured).outcome
    staged = agreement.staged_for(outcome, measured)
    assert staged.measurement == measured.measurement
    assert sum(staged.grading.memberships.values()) == pytest.approx(1)
    if outcome != findings.Outcome.UNCERTAIN:
        assert (staged.grading.stage == "healthy") == (outcome == HEALTHY)
        assert staged.grading.memberships["healthy"] == pytest.approx(float(outcome == HEALTHY))
        assert staged.grading.grade != ("very low" if outcome == HEALTHY else "healthy")


def test_a_healthy_answer_is_withdrawn_when_much_of_the_leaf_is_lesioned():
    checked = agreement.checked_against(finding(HEALTHY), severity_of(30))
    assert checked.doubt == Doubt.LESIONS_ON_HEALTHY


def test_a_diseased_leaf_with_no_lesion_gets_no_number():
    assert "no lesion was found" in agreement.why_not_report(finding(DISEASED), severity_of(0))
    assert not agreement.why_not_report(finding(HEALTHY), severity_of(0))


def test_a_virus_is_not_measured_unless_it_is_only_a_poor_guess():
    def why(doubt, probability):
        outcome = findings.Outcome.UNCERTAIN if doubt else DISEASED
        virus = finding(outcome, doubt, probability=probability, lesion_area_applies=False)
        return agreement.why_not_measure(virus)

    assert why(Doubt.NONE, 0.9)
    assert why(Doubt.AMBIGUOUS, 0.7)
    assert not why(Doubt.AMBIGUOUS, 0.3)
    assert not why(Doubt.UNFAMILIAR, 0.9)


def test_the_findings_enums_have_the_numbers_of_the_protos():
    assert all(Outcome.Name(each) == f"OUTCOME_{each.name}" for each in findings.Outcome)
    assert [f"DOUBT_{each.name}" for each in Doubt][1:] == classification_pb2.Doubt.keys()[1:]


def test_the_sample_is_diagnosed_and_measured(client, sure_client):
    diagnosis = sure_client.diagnose(SAMPLE)
    assert diagnosis.outcome == Outcome.OUTCOME_DISEASED
    assert (
        diagnosis.severity == client.measure(SAMPLE, label=diagnosis.predictions[0].label).severity
    )
    assert diagnosis.severity.percent > 5
    (only,) = diagnosis.leaves
    assert (only.predictions, only.severity) == (diagnosis.predictions, diagnosis.severity)


def test_no_leaf_has_no_severity(client):
    diagnosis = client.diagnose(encoded(leaf()[0] * 0 + 200))
    assert diagnosis.outcome == Outcome.OUTCOME_NO_LEAF
    assert not diagnosis.HasField("severity")
    assert diagnosis.severity_reason
