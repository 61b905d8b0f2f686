"""Builds the CSV tables that `leafscope survey` writes."""

from dataclasses import dataclass, fields

from leafscope.storage.tables import Cells
from leafscope.survey.anova import AnovaRow
from leafscope.survey.dates import When
from leafscope.survey.summary import Summary
from leafscope.survey.treatments import Treatment, Trial


@dataclass(frozen=True)
class CsvTable:
    """A CSV file's columns and rows."""

    columns: list[str]
    rows: list[Cells]


def tables(summary: Summary) -> dict[str, CsvTable]:
    """Build every table that applies, by its file's name."""
    heading = summary.time_heading
    assessments = [
        {"plot": each.plot.name, heading: _time_cell(each.date)}
        | {name: value for name, value in vars(each).items() if name not in ("plot", "date")}
        for each in summary.assessments
    ]
    found = {
        "assessments.csv": _table(assessments),
        "audpc.csv": _table([vars(each) | {"plot": each.plot.name} for each in summary.seasons]),
    }
    if not (trial := summary.trial):
        return found
    sources = [_source_row(each) for each in trial.anova.sources] if trial.anova else []
    plots: list[Cells] = [
        {
            "plot": s.plot.name,
            "treatment": s.plot.treatment,
            "block": s.plot.block,
            "audpc": s.audpc,
        }
        for s in summary.seasons
    ]
    return found | {
        "treatments.csv": _table([_treatment_row(each, trial) for each in trial.treatments]),
        "treatment_progress.csv": _progress(trial, heading),
        "anova.csv": CsvTable([field.name for field in fields(AnovaRow)], sources),
        "design.csv": _table(plots),
    }


def _treatment_row(treatment: Treatment, trial: Trial) -> Cells:
    area = treatment.mean if trial.by_area else None
    return {
        "treatment": treatment.name,
        "plots": len(treatment.values),
        "audpc_mean": _rounded(area.value) if area else None,
        "audpc_se": _rounded(area.se) if area else None,
        "relative_audpc": _rounded(treatment.relative_audpc, 6),
        "control_percent": _rounded(treatment.control_percent),
        "group": treatment.group,
    }


def _progress(trial: Trial, heading: str) -> CsvTable:
    columns = ["treatment", heading, "plots", "severity_mean", "severity_se"]
    rows = [
        (treatment.name, _time_cell(when), mean.plots, _rounded(mean.value), _rounded(mean.se))
        for treatment in trial.treatments
        for when, mean in treatment.progress.items()
    ]
    return CsvTable(columns, [dict(zip(columns, row, strict=True)) for row in rows])


def _source_row(source: AnovaRow) -> Cells:
    """Make a row of anova.csv, to eight digits, since p may be tiny and a sum of squares huge."""
    return {
        name: float(f"{value:.8g}") if isinstance(value, float) else value
        for name, value in vars(source).items()
    }


def _table(rows: list[Cells]) -> CsvTable:
    return CsvTable(list(rows[0]), rows)


def _time_cell(when: When) -> str | float:
    return when if isinstance(when, float | int) else when.isoformat()


def _rounded(value: float | None, decimals: int = 3) -> float | None:
    return None if value is None else round(value, decimals) + 0.0  # Adding zero turns -0 into 0.
