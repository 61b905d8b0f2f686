"""Computes all of a survey's statistics, which the tables, charts and report then show."""

from dataclasses import dataclass
from datetime import date

from natsort import natsorted

from leafscope.errors import InvalidInputError
from leafscope.survey import plots
from leafscope.survey.dates import When, day_number
from leafscope.survey.design import Plot
from leafscope.survey.joining import Survey
from leafscope.survey.results import Results
from leafscope.survey.treatments import Trial, compare


@dataclass(frozen=True)
class Summary:
    """The statistics of each plot, and of each treatment if the table has treatments."""

    results: Results
    survey: Survey
    dates: list[When]
    assessments: list[plots.Assessment]
    curves: dict[Plot, plots.Curve]
    seasons: list[plots.Season]
    trial: Trial | None

    @property
    def blocks(self) -> list[str]:
        """The blocks' names in natural order. It is empty for a design without blocks."""
        return natsorted({plot.block for plot in self.curves} - {""})

    @property
    def time_heading(self) -> str:
        """The heading of the time column in outputs: `date` or `day`."""
        return "date" if isinstance(self.dates[0], date) else "day"


def summarise(results: Results, survey: Survey, control: str | None = None) -> Summary:
    """Average the leaves within each plot, and then the plots within each treatment."""
    assessments = plots.assess(survey)
    curves = plots.curves(assessments)
    has_treatments = any(plot.treatment for plot in curves)
    if control is not None and not has_treatments:
        raise InvalidInputError("--control needs a table with a column headed treatment or variety")
    return Summary(
        results,
        survey,
        sorted({each.date for each in assessments}, key=day_number),
        assessments,
        curves,
        [plots.season(*each) for each in curves.items()],
        compare(curves, control) if has_treatments else None,
    )
