import pytest

from leafscope.comparison import tables
from leafscope.comparison.changes import Answer, Change, ComparedPhoto


def photo(right, old, new, name=""):
    return ComparedPhoto(name, right, Answer(old), Answer(new))


@pytest.mark.parametrize(
    ("right", "old", "new", "change"),
    [
        ("rust", "scab", "scab", None),
        ("rust", "", "", None),
        ("rust", "rust", "scab", Change.NOW_WRONG),
        ("rust", "", "scab", Change.NOW_WRONG),
        ("rust", "scab", "rust", Change.NOW_RIGHT),
        ("rust", "rust", "", Change.NOW_UNCERTAIN),
        ("rust", "spot", "scab", Change.OTHER_ANSWER),
        ("", "rust", "scab", Change.OTHER_ANSWER),
        ("", "", "scab", Change.NOW_ANSWERED),
    ],
)
def test_each_kind_of_change(right, old, new, change):
    assert photo(right, old, new).change == change


def test_one_new_mistake_comes_before_many_gains_and_only_known_labels_are_scored():
    photos = [photo("rust", "", "rust", name) for name in "abc"]
    photos += [photo("", "", "rust", "d"), photo("scab", "scab", "rust", "e"), photo("", "x", "x")]
    assert [(x["change"], x["photos"], x["such_as"]) for x in tables.changed_answers(photos)] == [
        ("now wrong", 1, "e"),
        ("now answered", 1, "d"),
        ("now right", 3, "a"),
    ]
    totals = tables.totals(photos, "a/1", "b/1")
    assert [(x["answered"], x["right"], x["wrong"]) for x in totals] == [(2, 1, 0), (6, 3, 1)]


def test_severities_that_moved_or_went_are_listed_by_how_far():
    percents = {"same": (5, 7), "up": (5, 9), "gone": (30, None), "never": (None, None)}
    percents["faint and gone"] = (0.1, None)
    photos = [ComparedPhoto(k, "", Answer("", a), Answer("", b)) for k, (a, b) in percents.items()]
    assert [each["photo"] for each in tables.changed_severities(photos)] == [
        "gone",
        "up",
        "faint and gone",
    ]
