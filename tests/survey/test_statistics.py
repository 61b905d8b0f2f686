from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.errors import InvalidInputError
from leafscope.survey.cautions import cautions
from leafscope.survey.joining import Survey, join
from leafscope.survey.results import Leaf, read_results
from leafscope.survey.statistics import Assessment, assess, audpc, audps

RESULTS = """\
image_id,outcome,percent,stage
x/may/a.jpg,diseased,30,late
x/may/b.jpg,healthy,0,healthy
x/may/c.jpg,diseased,,
x/may/d.jpg,uncertain,,
x/june/a.jpg,diseased,15,middle
"""


def survey(tmp_path, *photos):
    (tmp_path / "results.csv").write_text(RESULTS)
    rows = "".join(f"{photo},North,2026-05-01\n" for photo in photos)
    (tmp_path / "plots.csv").write_text(f"File name,Plot,Date\n{rows}")
    return join(read_results([tmp_path / "results.csv"]), tmp_path / "plots.csv")


def test_the_worked_example():
    assert audpc([14, 21, 28], [40, 80, 90]) == 1015
    assert audps([14, 21, 28], [40, 80, 90]) == 1470


@given(st.lists(st.floats(0, 100), min_size=2, max_size=12), st.integers(1, 30))
def test_at_even_intervals_every_date_weighs_the_same_in_the_stairs(severities, interval):
    days = [interval * n for n in range(len(severities))]
    assert audps(days, severities) == pytest.approx(sum(severities) * interval)


def test_each_figure_counts_only_the_leaves_that_support_it(tmp_path):
    joined = survey(
        tmp_path, "May\\A.JPG", "b", Path("x/may/c.jpg").absolute(), "d.jpg", "y/x/june/a.jpg"
    )
    assert assess(joined) == [Assessment("North", date(2026, 5, 1), 4, 3, 2, 66.667, 15, 50)]
    assert (joined.without_result, joined.without_plot) == (["y/x/june/a.jpg"], ["x/june/a.jpg"])


@pytest.mark.parametrize(
    ("photos", "message"),
    [(["a.jpg"], "several results"), (["b.jpg", "b"], "also on line 2"), (["z.jpg"], "no photo")],
)
def test_a_doubtful_join_is_refused(tmp_path, photos, message):
    with pytest.raises(InvalidInputError, match=message):
        survey(tmp_path, *photos)


def test_healthy_leaves_alone_give_a_diseased_plot_no_severity(tmp_path):
    joined = survey(tmp_path, "b.jpg", "c.jpg")
    assert assess(joined) == [Assessment("North", date(2026, 5, 1), 2, 2, 1, 50, None, None)]
    assert "not measured, so their plots' severity may be too low: 'x/may/c.jpg'" in "".join(
        cautions(joined)
    )


@pytest.mark.parametrize(("score", "index"), [(0, 50), (1, None)])
def test_stages_from_different_rules_give_no_index(score, index):
    leaves = [Leaf("a", True, 30, 3, "mine"), Leaf("b", bool(score), 0.5, score, "general")]
    joined = Survey({("North", date(2026, 5, 1)): leaves}, [], [])
    assert assess(joined)[0].severity_index_percent == index
    assert any("different rules" in each for each in cautions(joined)) == (index is None)


def test_plots_are_in_order_of_their_numbers_and_a_stray_date_is_named():
    visits = [("10", 1), ("10", 8), ("9", 1), ("9", 8), ("2", 1), ("2", 2), ("2", 8)]
    leaves = [Leaf("a", True, 30, 3, "general")]
    joined = Survey({(plot, date(2026, 5, day)): leaves for plot, day in visits}, [], [])
    assert [each.plot for each in assess(joined)] == ["2", "2", "2", "9", "9", "10", "10"]
    (caution,) = cautions(joined)
    assert caution.endswith(": '2 (has 2026-05-02)'")


def test_several_result_files_read_the_same_apart_or_joined(tmp_path):
    header, *rows = f"\ufeff{RESULTS}".splitlines(keepends=True)
    parts = {"a.csv": [header, *rows[:2]], "b.csv": [header, *rows[2:]]}
    for name, lines in (parts | {"all.csv": parts["a.csv"] + parts["b.csv"]}).items():
        (tmp_path / name).write_text("".join(lines), "utf-8")
    apart = read_results([tmp_path / name for name in parts])
    assert len(apart) == 5
    assert read_results([tmp_path / "all.csv"]) == apart
