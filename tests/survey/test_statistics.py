from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leafscope.errors import InvalidInputError
from leafscope.survey.joining import join
from leafscope.survey.results import read_results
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
    return join(read_results(tmp_path / "results.csv"), tmp_path / "plots.csv")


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
