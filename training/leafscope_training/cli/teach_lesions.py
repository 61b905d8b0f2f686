"""The `leafscope teach lesions` command, which adapts the segmenter to a user's disease."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, echo

if TYPE_CHECKING:
    from leafscope.teaching.lesions import BeforeAndAfter


def lesions(
    folder: Annotated[
        Path,
        Argument(
            metavar="FOLDER",
            help="Photos, with a ratings.csv (photo,percent), masks named PHOTO.mask.png, or both.",
        ),
    ],
    out: Annotated[Path, Option(metavar="BUNDLE", help="The folder to write the segmenter to.")],
    start: Annotated[
        Path | None,
        Option("--from", metavar="BUNDLE", help="Start from this segmenter, not the shipped one."),
    ] = None,
) -> None:
    """Adapt the segmenter to your disease, from a few rated or marked leaves."""
    from rich.console import Console

    from leafscope.cli.terminal import escape_controls, print_rows
    from leafscope.teaching.lesions import PICTURE, teach_lesions

    result = teach_lesions(folder, out, start)
    for reason in result.skipped:
        Console(stderr=True, soft_wrap=True).print(escape_controls(f"left out: {reason}"))
    rows = [_row(number, each) for number, each in enumerate(result.comparisons, start=1)]
    used = [key for key in rows[0] if any(row[key] is not None for row in rows)]
    print_rows([{key: row[key] for key in used} for row in rows])
    echo(
        f"On leaves left out of the fit, the typical error is {result.error_before:.1f} points "
        f"before and {result.error_after:.1f} when taught."
    )
    if not result.helped:
        echo("That is no clear gain, so the bundle measures just as the one it started from.")
    echo(f"Look at {out / PICTURE}, then use {result.bundle.title} with: --segmenter {out}")


def _row(number: int, comparison: BeforeAndAfter) -> dict[str, object]:
    before, after = comparison.before, comparison.after
    return {
        "photo": f"{number}: {comparison.name}",
        "rated_percent": comparison.rating,
        "before_percent": before.percent,
        "taught_percent": after.percent,
        "marks_missed_before_percent": before.marks_wrong,
        "marks_missed_taught_percent": after.marks_wrong,
    }
