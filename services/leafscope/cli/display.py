"""Prints results as they arrive, as table rows or JSON lines, with a progress bar."""

from collections.abc import Iterable
from typing import Self

from google.protobuf.message import Message
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from leafscope.cli.layouts import Column, Layout
from leafscope.cli.notes import AdviceGiven, notes_for, notes_for_sheet
from leafscope.cli.terminal import escape_controls
from leafscope.messages import results
from leafscope.storage.tables import Cells
from leafscope.v1.classification_pb2 import ClassifyResponse

_STYLES = {"diseased": "red", "healthy": "green", "uncertain": "yellow"}
_LEAF_NAME = "  leaf {}"
_LEAF_NUMBER = Column("Leaf", "{leaf:4}", 4)


class Display:
    """Prints one run's results to standard output. Use it as a context manager.

    `followed` is advice that the user has taken already, and so is not shown.
    """

    def __init__(
        self, layout: Layout, photos: list[str], as_json: bool, followed: Iterable[str] = ()
    ) -> None:
        self._advice = AdviceGiven(followed)
        self._as_json, self._console, self._has_heading = as_json, Console(soft_wrap=True), False
        name = Column("Photo", "{image_id}", max(len(_LEAF_NAME), *map(len, photos)))
        needed = name.width + sum(column.width + 2 for column in layout.screen_columns)
        # Where the rows would wrap, each photo's name gets a line of its own.
        self._stacked = self._console.is_terminal and needed > self._console.width
        self._columns = (_LEAF_NUMBER if self._stacked else name, *layout.screen_columns)
        errors = Console(stderr=True, soft_wrap=True)
        self._progress = Progress(
            *Progress.get_default_columns(),
            MofNCompleteColumn(),
            console=errors,
            transient=True,
            redirect_stdout=self._console.is_terminal,
            disable=len(photos) == 1 or not errors.is_terminal,
        )
        self._bar = self._progress.add_task("Photos", total=len(photos))

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        if not self._progress.disable:
            self._progress.stop()

    def show(self, result: results.Result) -> None:
        """Print a photo's result and, if it has several leaves, each leaf's."""
        if self._as_json:
            print_json(result)
        else:
            self._print_photo(result)
        self._progress.advance(self._bar)

    def show_earlier(self, result: results.Result) -> None:
        """Count a result that `--resume` reused. It is printed again only as JSON."""
        if self._as_json:
            print_json(result)
        self._progress.advance(self._bar)

    def _print_photo(self, result: results.Result) -> None:
        if not self._has_heading:
            self._print("  ".join(c.title.ljust(c.width) for c in self._columns), "bold")
            self._has_heading = True
        photo, leaves = results.cells(result), results.leaf_rows(result)
        if self._stacked:
            self._print(result.image_id, "")
        self._print_row(photo)
        for leaf in leaves if leaves[1:] else ():
            self._print_row(leaf | {"image_id": _LEAF_NAME.format(leaf["leaf"])})
        notes = notes_for_sheet(photo, leaves) if leaves[1:] else notes_for(photo)
        for note in filter(None, map(self._advice.left_of, notes)):
            self._print(f"  {note}", "dim")

    def _print_row(self, found: Cells) -> None:
        line = "  ".join(_filled(column, found) for column in self._columns)
        self._print(line, _STYLES.get(str(found.get("outcome")), ""))
        if "error" in found:
            self._print(f"  refused: {found['error']}", "red")

    def _print(self, line: str, style: str) -> None:
        # On a terminal the bar's console prints, which keeps the bar below the rows.
        beside_bar = self._console.is_terminal and not self._progress.disable
        console = self._progress.console if beside_bar else self._console
        console.print(escape_controls(line.rstrip(), style))


def _filled(column: Column, found: Cells) -> str:
    try:
        return column.template.format_map(found).ljust(column.width)
    except KeyError:
        return " " * column.width


def print_json(result: Message) -> None:
    """Print a result as one line of JSON, flushed so that a pipe's reader gets it at once."""
    print(results.as_json(result), flush=True)


def print_plant(plant: ClassifyResponse) -> None:
    """Print the one answer for all the photos of a plant."""
    found, console = results.finding_cells(plant), Console(soft_wrap=True)
    line = "The plant: {outcome}, {finding}, probability {shown_probability:.2f}".format_map(found)
    console.print(escape_controls(line, f"bold {_STYLES.get(str(found['outcome']), '')}"))
    for note in notes_for(found):
        console.print(escape_controls(f"  {note}", "dim"))
