"""The `leafscope survey` command, which analyses a field survey or a trial."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, echo

from leafscope.errors import InvalidInputError

if TYPE_CHECKING:
    from leafscope.survey.summary import Summary
    from leafscope.survey.tables import CsvTable

_MOST_PRINTED_ROWS = 200


def survey(
    files: Annotated[
        list[Path],
        Argument(
            metavar="RESULTS... TABLE",
            help="The --leaves-csv, --json or --csv output of diagnose or severity, or several. "
            "Then your table, as CSV or Excel, with the columns photo, date or day, and plot or "
            "treatment and block.",
        ),
    ],
    out: Annotated[Path, Option(file_okay=False, help="Folder to write to.")] = Path("survey"),
    control: Annotated[
        str | None,
        Option(metavar="TREATMENT", help="The treatment that percent control is measured against."),
    ] = None,
    pattern: Annotated[
        str | None,
        Option(help="In place of TABLE, how photos are named, as in '{treatment}/{block}_{day}'."),
    ] = None,
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, Option(help="How to read a date such as 03/04/26.")
    ] = None,
    overlays: Annotated[
        Path | None,
        Option(
            exists=True,
            file_okay=False,
            help="The --overlay folder, to show the doubtful leaves in the report.",
        ),
    ] = None,
) -> None:
    """Summarise results by plot, date and treatment, with AUDPC, tests and a report."""
    if pattern is None and len(files) < 2:
        raise InvalidInputError("give the results and then your table, or a --pattern in its place")
    from leafscope.survey.cautions import cautions
    from leafscope.survey.columns import read_survey_table
    from leafscope.survey.joining import join
    from leafscope.survey.patterns import rows_from_names
    from leafscope.survey.results import read_results
    from leafscope.survey.summary import summarise

    if pattern is None:
        results, source = read_results(files[:-1]), files[-1].name
        joined = join(results, read_survey_table(files[-1]), date_order)
    else:
        results, source = read_results(files), f"the names {pattern}"
        joined = join(results, rows_from_names(pattern, results.photos), date_order)
    summary = summarise(results, joined, control)

    from leafscope.survey.figures import figures
    from leafscope.survey.outputs import REPORT, write_outputs
    from leafscope.survey.report import report_page
    from leafscope.survey.tables import tables

    warnings, drawn, written = list(cautions(summary)), figures(summary), tables(summary)
    page = report_page(summary, source, warnings, drawn, overlays).encode(errors="replace")
    write_outputs(out, written, drawn | {REPORT: page}, files)
    _print(summary, written)
    for warning in warnings:
        echo(f"warning: {warning}", err=True)
    echo(f"wrote {out / REPORT}, with its tables and figures beside it", err=True)


def _print(summary: Summary, tables: dict[str, CsvTable]) -> None:
    from leafscope.cli.terminal import print_rows
    from leafscope.survey.report import design_sentence

    echo(f"{design_sentence(summary)}\n")
    names = ("treatments.csv", "anova.csv") if summary.trial else ("assessments.csv", "audpc.csv")
    for rows in (tables[name].rows for name in names):
        if 0 < len(rows) <= _MOST_PRINTED_ROWS:
            print_rows([{key: _precise(key, cell) for key, cell in row.items()} for row in rows])


def _precise(column: str, cell: object) -> object:
    """Format a p-value or a relative AUDPC to three digits, since one decimal would hide it."""
    if isinstance(cell, float) and column in ("p", "relative_audpc"):
        return f"{cell:.3g}"
    return cell
