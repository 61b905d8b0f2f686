import pytest

from leafscope.errors import SetupError
from leafscope.severity.rules import Rules

GOOD = """\
format_version: 1
rules:
  - name: maize
    labels: [Maize]
    grades: [{stage: healthy}, {stage: Early, from: 2%, overlap: 2}, {stage: late, from: 10}]
  - name: rust
    labels: [corn/Common Rust]
    grades: [{stage: healthy}, {stage: late, from: 5}]
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_most_specific_rule_wins_and_shipped_ones_cover_the_rest(tmp_path, encoding):
    (path := tmp_path / "rules.yaml").write_text(GOOD, encoding, newline="\r\n")
    labels = ("corn/common_rust", "corn/blight", "corn", "coffee/phoma", "okra/spot", "")
    names = [Rules(path).find(label, "network").name for label in labels]
    assert names == ["rust", "maize", "maize", "coffee", "general", "general"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format_version: 1", "format_version: 2", "format_version"),
        ("from: 10", "from: 1", "grade 3 needs a `from` above 2"),
        ("from: 10", "from: 140", "less than or equal to 100"),
        ("from: 10", "from: .nan", "finite"),
        ("from: 10", "form: 10", "rules #1, grades #3, form: there is no such key"),
        ("from: 10", "from: 10, from: 20", "second time on line 5"),
        ("overlap: 2", "overlap: 9", "grade 2 reaches into"),
        ("late, from: 10", "healthy, from: 10", "grade 3 is healthy"),
        ("stage: Early", "stage: mild", "'healthy', 'early', 'middle' or 'late'"),
        ("corn/Common Rust", "corn", "both grade corn"),
        ("[Maize]", "[Maize", "not valid YAML"),
    ],
)
def test_a_mistake_is_named(tmp_path, old, new, message):
    (path := tmp_path / "rules.yaml").write_text(GOOD.replace(old, new))
    with pytest.raises(SetupError, match=message):
        Rules(path)
