"""Prints tables and untrusted text safely to a terminal."""

from collections.abc import Mapping, Sequence

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def escape_controls(text: str, style: str = "") -> Text:
    """Make text safe to print: control codes and markup in it are shown, not obeyed."""
    return Text(text.translate(_CONTROLS), style)


def print_note(text: str) -> None:
    """Print a message on standard error. Its control codes are shown, but for line breaks."""
    typer.echo(text.translate(_CONTROLS | {ord("\n"): "\n"}), err=True)


def print_rows(rows: Sequence[Mapping[str, object]], decimals: int = 1) -> None:
    """Print rows as an aligned table, with the first row's keys as its headings."""
    table = Table(box=None, pad_edge=False)
    for key, value in rows[0].items():
        title = key.replace("_percent", " %").replace("_", " ")
        table.add_column(
            title,
            justify="left" if isinstance(value, str) else "right",
            overflow="fold",
            no_wrap=not table.columns,
        )
    for row in rows:
        table.add_row(*(escape_controls(_shown(value, decimals)) for value in row.values()))
    console = Console()
    if not console.is_terminal:
        console.width = 200
    console.print(table)
    console.line()


def _shown(value: object, decimals: int) -> str:
    if isinstance(value, float):
        return f"{value:.{decimals}f}"
    return "-" if value is None else str(value)
