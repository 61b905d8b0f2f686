"""What the screen says of uncertain results and of a model's labels."""

from leafscope.classification.advice import ADD_PHOTOS, NAME_THE_CROP
from leafscope.cli import layouts
from leafscope.cli.catalogue import only_crop, print_catalogue
from leafscope.cli.display import Display
from leafscope.messages.results import cells
from leafscope.v1.classification_pb2 import DescribeModelResponse
from leafscope.v1.gateway_pb2 import DiagnoseResponse


def test_only_an_uncertain_result_says_what_it_is_sure_of(capsys):
    known = {"predictions": [{"label": "tomato/x"}], "sure_crop": "tomato", "sure_diseased": True}
    known["severity"] = {"percent": 2, "stage": "STAGE_EARLY"}
    with Display(layouts.DIAGNOSIS, ["a"], as_json=False) as display:
        for outcome in ("OUTCOME_DISEASED", "OUTCOME_UNCERTAIN"):
            display.show(DiagnoseResponse(outcome=outcome, **known))
    *_, diseased, uncertain, note = capsys.readouterr().out.splitlines()
    assert (diseased.split()[0], uncertain.split()[0]) == ("diseased", "uncertain")
    assert (diseased.split()[-1], uncertain.split()[-1]) == ("early", "2.0%")
    assert note == "  Sure of this much: tomato, diseased."


def test_a_crops_labels_are_listed_with_their_cause_signs_and_look_alikes(capsys):
    rust = {"label": "corn/rust", "cause": "fungus", "signs": "[red]Pustules."}
    model = DescribeModelResponse(
        labels=[rust | {"look_alikes": ["corn/blight"]}, {"label": "tea/healthy"}],
        crops=[{"crop": "corn", "other_names": ["maize"]}, {"crop": "tea"}],
    )
    print_catalogue(only_crop(model, "Maize"))
    shown = capsys.readouterr().out
    for part in ("fungus", "[red]Pustules.", "model-written", "alikes: corn/blight", "maize"):
        assert part in shown
    assert "tea" not in shown


def test_a_sheet_with_several_diseases_names_them_all(capsys):
    def found(label, outcome="OUTCOME_DISEASED"):
        return {"outcome": outcome, "predictions": [{"label": label}]}

    leaves = [*map(found, ("a/rust", "a/spot", "a/rust")), found("a/guess", "OUTCOME_UNCERTAIN")]
    sheet = DiagnoseResponse(**found("a/rust"), leaves=leaves)
    with Display(layouts.DIAGNOSIS, ["a"], as_json=False) as display:
        display.show(sheet)
    assert capsys.readouterr().out.splitlines()[-1] == "  Also found: a/spot."
    assert cells(sheet)["other_diseases"] == "a/spot"


def test_a_sheets_advice_is_given_once_with_its_leaves_and_its_option(capsys):
    doubts = ("Unsure.", "Unfamiliar.", "Unsure.")
    uncertain = {"outcome": "OUTCOME_UNCERTAIN", "predictions": [{"label": "a/guess"}]}
    leaves = [
        uncertain | {"number": number, "reason": f"{doubt} {NAME_THE_CROP}"}
        for number, doubt in enumerate(doubts, start=1)
    ]
    with Display(layouts.DIAGNOSIS, ["a"], as_json=False) as display:
        display.show(DiagnoseResponse(**uncertain, reason="Leaf 1: Unsure.", leaves=leaves))
    assert capsys.readouterr().out.splitlines()[5:] == [
        "  Leaves 1, 3: Unsure.",
        "  Leaf 2: Unfamiliar.",
        "  Every leaf: Name the crop, if the model covers it (--crop).",
    ]


def test_a_runs_advice_is_given_once_and_not_if_it_was_followed(capsys):
    result = DiagnoseResponse(
        outcome="OUTCOME_UNCERTAIN",
        predictions=[{"label": "a/guess"}],
        sure_diseased=True,
        reason=f"It is diseased. {ADD_PHOTOS} {NAME_THE_CROP}",
    )
    with Display(layouts.DIAGNOSIS, ["a"], as_json=False, followed=[ADD_PHOTOS]) as display:
        display.show(result)
        display.show(result)
    assert capsys.readouterr().out.splitlines()[2::2] == [
        "  It is diseased. Name the crop, if the model covers it (--crop).",
        "  It is diseased.",
    ]
