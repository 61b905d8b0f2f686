import pytest

from leafscope.errors import InvalidInputError
from leafscope.messages.results import DIAGNOSIS_COLUMNS, as_json, leaf_columns, leaf_rows
from leafscope.storage.tables import read_table, table_writer
from leafscope.survey.cautions import cautions
from leafscope.survey.results import read_results
from leafscope.survey.review import flag_leaves
from leafscope.v1.gateway_pb2 import DiagnoseResponse

TABLE = "photo,plot,day\nsheet.jpg,North,7\none.jpg,North,7\n"
PHOTOS = """\
image_id,outcome,percent,stage,leaf_count,error
sheet.jpg,diseased,8,middle,3,
one.jpg,diseased,20,middle,1,
"""
LEAVES = """\
image_id,leaf,outcome,percent,stage,leaf_count,percent_low,percent_high,classifier,segmenter
sheet.jpg,1,healthy,0,healthy,3,0,1,c/1,s/2
sheet.jpg,2,diseased,70,late,3,50,80,c/1,s/2
sheet.jpg,3,uncertain,,,3,,,c/1,
one.jpg,1,diseased,20,middle,1,19,21,c/1,s/2
"""


def found(outcome, percent, stage, low, high):
    severity = {"percent": percent, "percent_low": low, "percent_high": high, "model": "s/2"}
    return {"outcome": f"OUTCOME_{outcome}", "severity": severity | {"stage": f"STAGE_{stage}"}}


def json_lines():
    one, whole = found("DISEASED", 20, "MIDDLE", 19, 21), found("DISEASED", 8, "MIDDLE", 6, 9)
    sheet = [
        found("HEALTHY", 0, "HEALTHY", 0, 1) | {"number": 1},
        found("DISEASED", 70, "LATE", 50, 80) | {"number": 2},
        {"outcome": "OUTCOME_UNCERTAIN", "number": 3},
    ]
    photos = (
        DiagnoseResponse(image_id="sheet.jpg", model="c/1", leaves=sheet, **whole),
        DiagnoseResponse(image_id="one.jpg", model="c/1", leaves=[one | {"number": 1}], **one),
    )
    return "".join(f"{as_json(photo)}\r\n" for photo in photos)


@pytest.mark.parametrize(
    "results",
    [
        [LEAVES],
        [json_lines()],
        [PHOTOS, LEAVES],
        [LEAVES, json_lines(), PHOTOS],
        [f"\ufeff{LEAVES}" * 2],
        [LEAVES, "image_id,percent,stage,error\nsheet.jpg,,,the server is down\n"],
    ],
    ids=["leaves", "json", "both", "all three", "joined", "an earlier failure"],
)
def test_each_leaf_counts_once_in_whatever_files_it_comes(summarised, results):
    summary = summarised(TABLE, *results)
    (visit,) = summary.assessments
    assert (visit.photos, visit.assessed, visit.measured) == (2, 3, 3)
    assert (visit.incidence_percent, visit.mean_severity_percent) == (66.667, 30)
    assert (summary.results.classifiers, summary.results.segmenters) == (["c/1"], ["s/2"])
    assert [(each.leaf.number, each.reason) for each in flag_leaves(summary.survey)] == [
        (2, "Wide range: 50 to 80%"),
        (1, "Plot's median is 20.0%"),
        (3, "Not measured"),
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_json_that_powershell_saved_is_read(tmp_path, encoding):
    (path := tmp_path / "results.json").write_text(json_lines(), encoding)
    assert [len(leaves) for leaves in read_results([path]).photos.values()] == [3, 1]


def test_a_photos_sum_stands_for_its_leaves_with_a_warning_and_no_incidence(summarised):
    summary = summarised(TABLE, PHOTOS)
    (visit,) = summary.assessments
    assert (visit.measured, visit.mean_severity_percent) == (4, (3 * 8 + 20) / 4)
    assert (visit.incidence_percent, visit.severity_index_percent) == (None, None)
    assert "give the --leaves-csv table: 'sheet.jpg'" in "".join(cautions(summary))


def test_an_uncertain_leafs_stage_is_set_apart_in_the_table_and_still_surveyed(tmp_path):
    leaf = found("UNCERTAIN", 0.5, "HEALTHY", 0, 1) | {"predictions": [{"label": "tea/healthy"}]}
    leaf["severity"] |= {"grade": "trace", "memberships": {"healthy": 1}}
    photo = DiagnoseResponse(image_id="one.jpg", leaves=[leaf | {"number": 1}], **leaf)
    (lines := tmp_path / "r.json").write_text(as_json(photo))
    with table_writer(table := tmp_path / "r.csv", leaf_columns(DIAGNOSIS_COLUMNS)) as write_row:
        write_row(*leaf_rows(photo))
    (row,) = read_table(table, ("image_id",))
    assert [row.get(name) for name in ("stage", "grade", "membership_healthy")] == ["", "", ""]
    assert (row.get("percent"), row.get("unconfirmed_stage")) == ("0.5", "healthy")
    assert read_results([table]).photos == read_results([lines]).photos


def test_a_disease_with_no_name_counts_in_the_incidence(summarised):
    results = "image_id,outcome,sure_diseased,percent,stage\none.jpg,uncertain,yes,,\n"
    assert summarised(TABLE, results).assessments[0].incidence_percent == 100


@pytest.mark.parametrize(
    ("results", "message"),
    [
        ([LEAVES, LEAVES.replace(",70,", ",60,")], "sheet.jpg fits several results that differ"),
        ([LEAVES, PHOTOS.replace(",20,", ",25,")], "one.jpg fits several results that differ"),
        (["image_id,percent,stage,method\na,1,early,otsu\nb,1,early,network\n"], "mix"),
        ([PHOTOS.replace(",3,", ",1e9,")], "line 2: leaf_count"),
        ([json_lines()[:-40]], "line 2: this is not a line"),
        (['{"image_id": "one.jpg", "leaves": [7]}'], "line 1: this is not a line"),
    ],
)
def test_results_that_cannot_be_trusted_are_refused(summarised, results, message):
    with pytest.raises(InvalidInputError, match=message):
        summarised(TABLE, *results)
