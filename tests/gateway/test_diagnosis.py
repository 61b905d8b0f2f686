import pytest
from hypothesis import given
from hypothesis import strategies as st

from drawing import SAMPLE, encoded, leaf
from leafscope.client import Doubt, Outcome, Stage
from leafscope.gateway.diagnosis import reconcile
from leafscope.severity.grading import apply_rule
from leafscope.severity.rules import Rules
from leafscope.v1.gateway_pb2 import DiagnoseResponse

RULES = Rules()


def reconciled(outcome, percent, label=""):
    diagnosis = DiagnoseResponse(outcome=outcome, severity={"percent": percent})
    apply_rule(diagnosis.severity, RULES.find(label, "network"))
    reconcile(diagnosis)
    return diagnosis


@given(
    st.sampled_from([Outcome.OUTCOME_HEALTHY, Outcome.OUTCOME_DISEASED]),
    st.floats(0, 100) | st.floats(0, 12),
    st.sampled_from(["", "coffee"]),
)
def test_a_diagnosis_never_contradicts_itself(outcome, percent, label):
    diagnosis = reconciled(outcome, percent, label)
    severity = diagnosis.severity
    assert severity.percent == percent
    assert sum(severity.memberships.values()) == pytest.approx(1)
    if diagnosis.outcome != Outcome.OUTCOME_UNCERTAIN:
        is_healthy = diagnosis.outcome == Outcome.OUTCOME_HEALTHY
        assert (severity.stage == Stage.STAGE_HEALTHY) == is_healthy
        assert severity.memberships["healthy"] == pytest.approx(float(is_healthy))
        assert severity.grade != ("very low" if is_healthy else "healthy")


def test_a_healthy_answer_is_withdrawn_when_much_of_the_leaf_is_lesioned():
    assert reconciled(Outcome.OUTCOME_HEALTHY, 30).doubt == Doubt.DOUBT_LESIONS_ON_HEALTHY


def test_the_sample_is_diagnosed_and_measured(client):
    diagnosis = client.diagnose(SAMPLE)
    assert diagnosis.outcome == Outcome.OUTCOME_DISEASED
    assert (
        diagnosis.severity == client.measure(SAMPLE, label=diagnosis.predictions[0].label).severity
    )
    assert diagnosis.severity.percent > 5


def test_no_leaf_has_no_severity(client):
    diagnosis = client.diagnose(encoded(leaf()[0] * 0 + 200))
    assert diagnosis.outcome == Outcome.OUTCOME_NO_LEAF
    assert not diagnosis.HasField("severity")
    assert diagnosis.severity_reason
