"""The screen and CSV columns of `diagnose`, `severity` and `explain`."""

from dataclasses import dataclass

from leafscope.messages.results import DIAGNOSIS_COLUMNS, SEVERITY_COLUMNS


@dataclass(frozen=True)
class Column:
    """One column of the table on screen.

    `template` is a format string over a result's cells. The column is blank if one is missing.
    """

    title: str
    template: str
    width: int


@dataclass(frozen=True)
class Layout:
    """A command's screen columns, its CSV columns, and the suffix of its pictures."""

    screen_columns: tuple[Column, ...]
    csv_columns: tuple[str, ...]
    overlay_suffix: str = ".overlay.jpg"


_CLASSIFICATION = (
    Column("Outcome", "{outcome}", 9),
    Column("Finding", "{finding}", 32),
    Column("Prob.", "{shown_probability:5.2f}", 5),
)
_SEVERITY = (Column("Lesion", "{percent:5.1f}%", 6), Column("Stage", "{stage}", 7))
# Most photos have no scale, so the areas carry their own words in place of a heading.
_AREAS = Column("", "{lesion_area_cm2:.2f} of {leaf_area_cm2:.1f} cm2", 0)

DIAGNOSIS = Layout((*_CLASSIFICATION, *_SEVERITY, _AREAS), DIAGNOSIS_COLUMNS)
SEVERITY = Layout(
    (
        *_SEVERITY,
        Column("Grade", "{grade}", 9),
        Column("Count", "{lesion_count:5}", 5),
        Column("H-B", "{horsfall_barratt_class:3}", 3),
        Column("Rule", "{rule}", 11),
        _AREAS,
    ),
    SEVERITY_COLUMNS,
)
EXPLANATION = Layout(_CLASSIFICATION, (), ".occlusion.jpg")
