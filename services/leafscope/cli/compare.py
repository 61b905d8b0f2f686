"""The `compare` command."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, echo

from leafscope.cli import options

if TYPE_CHECKING:
    from leafscope.storage.tables import Cells

_MOST_ROWS = 20


def compare(
    old: Annotated[
        str, Argument(help="A bundle's folder, or the shipped classifier, segmenter or finder.")
    ],
    new: Annotated[str, Argument(help="The bundle that would replace it.")],
    paths: options.Paths,
    csv: options.Csv = None,
) -> None:
    """Diagnose the same photos with two bundles, and show what changed.

    Where a photo's folder is named after a label, it also says which bundle is right.
    """
    from rich.console import Console
    from rich.progress import track

    from leafscope.cli.result_tables import check_table_path
    from leafscope.cli.terminal import escape_controls, print_rows
    from leafscope.comparison import tables
    from leafscope.comparison.changes import NOTABLE_POINTS
    from leafscope.comparison.running import Comparison
    from leafscope.errors import InvalidInputError
    from leafscope.imaging.files import PhotoFinder
    from leafscope.models.bundle import Bundle
    from leafscope.storage.tables import table_writer

    if csv:
        check_table_path(csv, tables.PHOTO_COLUMNS)
    bundles, finder = (Bundle.named(old), Bundle.named(new)), PhotoFinder()
    found = [photo for path in paths for photo in finder.find(path)]
    results, photos, console = Comparison(*bundles).run(found), [], Console(stderr=True)
    with table_writer(csv, tables.PHOTO_COLUMNS) as write_row:
        for result in track(results, "Comparing", len(found), console=console, transient=True):
            if isinstance(result, InvalidInputError):
                console.print(escape_controls(f"left out: {result}"), soft_wrap=True)
            else:
                photos.append(result)
                write_row(tables.photo_row(result))
        if not photos:
            raise InvalidInputError("there is no photo to compare on; give photos or their folders")

    print_rows(tables.totals(photos, *(each.title for each in bundles)))
    changed = sum(each.change is not None for each in photos)
    _print_table(f"Answers that changed: {changed}", tables.changed_answers(photos))
    moved = tables.changed_severities(photos)
    _print_table(
        f"Severities that came, went or moved by over {NOTABLE_POINTS} points: {len(moved)}", moved
    )
    raise Exit(int(len(photos) < len(found)))


def _print_table(title: str, rows: list[Cells]) -> None:
    from leafscope.cli.terminal import print_rows

    echo(title)
    if rows:
        print_rows(rows[:_MOST_ROWS])
    if more := len(rows[_MOST_ROWS:]):
        echo(f"There are {more} more rows; --csv lists every photo.\n")
