"""Reads the user's table of photos, plots and dates, accepting the usual headings for each."""

from pathlib import Path

from leafscope.errors import InvalidInputError
from leafscope.storage.tables import NoHeaderError, Row, read_table

REQUIRED = ("photo", ("plot", "treatment", "variety"), ("date", "day"))

_EVENTS = "inoculation infection planting sowing emergence transplanting treatment application"
_HEADINGS = {
    "photo": "image image_id image_name file filename file_name path photo_id photo_name",
    "plot": "plot_id plot_name plot_no plot_number",
    "treatment": "treatments trt treat treatment_name",
    "variety": "varieties cultivar genotype",
    "block": "blocks blk block_id block_no block_number",
    "rep": "reps replicate replication repetition rep_no rep_number",
    "date": "assessment_date survey_date sampling_date",
    "day": "days dai dap das dat dae daa dpi time_days "
    + " ".join(f"days_after_{event} days_post_{event}" for event in _EVENTS.split()),
}
ALIASES = {name: column for column, names in _HEADINGS.items() for name in (column, *names.split())}


def read_survey_table(path: Path) -> list[Row]:
    """Read the rows of the user's table, from CSV or a workbook."""
    try:
        rows = read_table(path, REQUIRED, ALIASES)
    except NoHeaderError as error:
        raise InvalidInputError(
            f"{error}\nEach photo needs a row of its own, with its date or day in that row and not "
            "in a heading or a sheet's name."
        ) from error
    if not rows:
        raise InvalidInputError(f"{path} has no rows under its header")
    return rows
