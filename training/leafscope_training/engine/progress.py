"""Progress bars for long work."""

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress


def progress_bars() -> Progress:
    """Make progress bars that draw on standard error, and vanish when they are done."""
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    return Progress(*columns, console=Console(stderr=True, soft_wrap=True), transient=True)
