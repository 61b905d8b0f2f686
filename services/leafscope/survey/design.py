"""Infers the experimental design from a table: its plots, and their treatments and blocks."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from leafscope.storage.tables import Row
from leafscope.survey.columns import ALIASES
from leafscope.survey.names import listed, tidy, unified

_UNMODELLED = ("site", "location", "experiment", "trial", "run", "isolate", "dose", "rate")
_MISSING_MARKS = frozenset(("NA", "N/A", "n/a", "NaN", "?"))


class Plot(NamedTuple):
    """One experimental unit. A survey's plots have no treatment, and then no block."""

    name: str
    treatment: str = ""
    block: str = ""


@dataclass(frozen=True)
class Design:
    """The plot of each row of the table, and what had to be assumed to find them."""

    plots: list[Plot]
    notes: list[str]


def read_design(rows: Sequence[Row]) -> Design:
    """Assign each row of the table to a plot.

    Without a `plot` column, each treatment in each block is one plot.
    """
    names = _column(rows, "plot")
    treatments, notes = _treatments(rows, names)
    heading = "block" if _has(rows, "block") else "rep"
    if not treatments:
        if not names:
            raise rows[0].error("no row names a plot, treatment or variety; fill one of them in")
        if _splits([row.cells.get("block", "") for row in rows], names):
            notes.append(
                "some plots have photos from several blocks, and these were averaged together; if "
                "the plot column holds treatments, head it `treatment`"
            )
        notes += _overlooked(rows, "treatment", names, [""] * len(rows))
        return Design([Plot(name) for name in names], notes)

    blocks = _column(rows, heading, names) or [""] * len(rows)
    if heading == "block" and _has(rows, "rep"):
        notes.append("the table has both block and rep, and only block was used")
    if not any(blocks):
        units = list(map(_joined, treatments, names, strict=True)) if names else []
        notes += _overlooked(rows, "block", units, treatments)
    for column, values in (("treatment", treatments), (heading, blocks)):
        if marks := sorted(_MISSING_MARKS.intersection(values)):
            notes.append(
                f"{listed(marks)} was taken as the name of a {column}; if it marks a missing "
                "value, fill it in or delete those rows"
            )
    if not names:
        names = [_joined(*each) for each in zip(treatments, blocks, strict=True)]
    elif heading == "rep" and _are_subsamples(names, treatments, blocks):
        notes.append("each plot has several reps, so reps were taken as samples, not as blocks")
        blocks = [""] * len(rows)
    plots = _told_apart(rows, list(map(Plot, names, treatments, blocks, strict=True)))
    if any(blocks) and len(set(treatments)) > 1 and not _splits(treatments, blocks):
        notes.append(f"no {heading} holds two treatments, so the plots were taken as unblocked")
        plots = [plot._replace(block="") for plot in plots]
    return Design(plots, [*notes, *_unmodelled(rows, treatments)])


def _treatments(rows: Sequence[Row], plots: list[str]) -> tuple[list[str], list[str]]:
    """The `treatment` column or the `variety` column, or each pair of them if both matter."""
    columns = {name: _column(rows, name, plots) for name in ("treatment", "variety")}
    notes = [
        f"{name} names that differ only in letter case or form were taken as one: {listed(merged)}"
        for name, values in columns.items()
        if values and (merged := _other_spellings(rows, name, values))
    ]
    treatments, varieties = columns.values()
    if not (treatments and varieties):
        return treatments or varieties, notes
    if not _splits(varieties, treatments):
        return treatments, notes
    if len(set(treatments)) == 1:
        return varieties, notes
    notes.append("each pair of variety and treatment was compared as one treatment")
    return [f"{a} + {b}" for a, b in zip(varieties, treatments, strict=True)], notes


def _other_spellings(rows: Sequence[Row], column: str, values: list[str]) -> list[str]:
    """List the spellings that were merged. Case can matter, as in the genotypes `Rr` and `rr`."""
    typed = _grouped(values, (row.get(column) for row in rows))
    spellings = ({tidy(name) for name in names} - {""} for names in typed.values())
    return [name for names in spellings if len(names) > 1 for name in sorted(names)]


def _column(rows: Sequence[Row], column: str, plots: Sequence[str] = ()) -> list[str]:
    """A column with one spelling for each name, or nothing if the table lacks it.

    A cell may be left empty if all the filled cells of its plot agree.
    """
    if not _has(rows, column):
        return []
    values = unified([row.get(column) for row in rows])
    by_plot = _grouped(plots, values) if plots else {}
    for index, row in enumerate(rows):
        if not values[index]:
            known = by_plot[plots[index]] - {""} if plots else set()
            if len(known) != 1:
                raise row.error(f"{column} is empty; fill it in or delete the row")
            (values[index],) = known
    return values


def _are_subsamples(plots: list[str], treatments: list[str], reps: list[str]) -> bool:
    """Whether reps number the leaves of a plot: plots replicate treatments, and most span reps."""
    replicated = _splits(plots, treatments) and not _splits(treatments, plots)
    return replicated and _most_have_several(_grouped(plots, reps))


def _told_apart(rows: Sequence[Row], plots: list[Plot]) -> list[Plot]:
    """Lengthen the plots' names where numbering starts again in each block or treatment.

    A name that is used twice among many that are used once is a slip, and is refused.
    """
    if _most_have_several(_grouped((plot.name for plot in plots), plots)):
        longer = {
            plot: plot._replace(name=_joined(plot.treatment, plot.block, plot.name))
            for plot in set(plots)
        }
        return [longer[plot] for plot in plots]
    first: dict[str, tuple[Plot, Row]] = {}
    for plot, row in zip(plots, rows, strict=True):
        earlier, earlier_row = first.setdefault(plot.name, (plot, row))
        if earlier != plot:
            raise row.error(
                f"plot {plot.name!r} is {_joined(*plot[1:])!r} here, but "
                f"{_joined(*earlier[1:])!r} for {earlier_row.get('photo')}; "
                "a plot has one treatment and one block"
            )
    return plots


def _unmodelled(rows: Sequence[Row], treatments: list[str]) -> Iterator[str]:
    for column in _UNMODELLED:
        if _splits([row.cells.get(column, "").casefold() for row in rows], treatments):
            yield (
                f"the {column} column varies within treatments, and the analysis ignores it; "
                f"analyse each {column} apart, or make it part of the treatment's name"
            )


def _overlooked(
    rows: Sequence[Row], factor: str, plots: Sequence[str], treatments: list[str]
) -> Iterator[str]:
    """Name the columns that are laid out as the factor that the table seems to lack.

    Such a column has one value for each plot, and each value has two plots or more on average.
    """
    known = {*ALIASES, *(_UNMODELLED if factor == "block" else ())}
    columns = []
    for column in filter(None, rows[0].cells.keys() - known):
        values = [row.cells.get(column, "").casefold() for row in rows]
        is_shared = 2 * len(set(values)) <= len(set(plots) or rows)
        is_of_plots = all(values) and not (plots and _splits(values, plots))
        if is_shared and is_of_plots and _splits(values, treatments):
            columns.append(column)
    if columns:
        yield (
            f"no column is headed `{factor}`; if one of these holds the {factor}s, head it so: "
            f"{listed(sorted(columns))}"
        )


def _has(rows: Sequence[Row], column: str) -> bool:
    return any(row.cells.get(column) for row in rows)


def _splits(values: Sequence[str], groups: Sequence[str]) -> bool:
    """Whether any group has more than one of the values."""
    return any(len(own - {""}) > 1 for own in _grouped(groups, values).values())


def _most_have_several[Key: Hashable](groups: dict[str, set[Key]]) -> bool:
    return 2 * sum(len(own) > 1 for own in groups.values()) > len(groups)


def _grouped[Key: Hashable](groups: Iterable[str], values: Iterable[Key]) -> dict[str, set[Key]]:
    found = defaultdict(set)
    for group, value in zip(groups, values, strict=True):
        found[group].add(value)
    return found


def _joined(*names: str) -> str:
    return " / ".join(filter(None, names))
