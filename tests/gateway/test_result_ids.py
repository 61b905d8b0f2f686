from drawing import leaf
from leafscope.domain.findings import DriftRanks, Finding, Outcome, Prediction
from leafscope.messages.findings import evidenced_finding, finding_of


def test_an_id_follows_the_photo_and_the_answer(client, sure_client):
    one, other = leaf(3, 0)[0], leaf(3, 1)[0]
    first, again, of_other = (sure_client.classify(x, fast=True) for x in (one, one, other))
    assert first.result_id == again.result_id
    others = (
        of_other,
        client.classify(one, fast=True),
        sure_client.diagnose(one, fast=True),
        sure_client.diagnose_plant([one, other], fast=True).plant,
        sure_client.measure(one),
    )
    ids = {each.result_id for each in (first, *others)}
    assert [len(each) for each in ids] == [24] * 6


def test_drift_ranks_travel_with_a_finding_between_services():
    for drift in (None, DriftRanks(0.975, 0.025)):
        best = Prediction("okra/rust", 0.5, "Okra rust")
        finding = Finding(outcome=Outcome.DISEASED, predictions=(best,), drift=drift)
        assert finding_of(evidenced_finding(finding)) == finding
