"""Joins results with the user's table, giving the leaves of each plot on each date."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from leafscope.errors import InvalidInputError
from leafscope.storage.tables import Row
from leafscope.survey.dates import When, read_times
from leafscope.survey.design import Plot, read_design
from leafscope.survey.matching import check_one_file, match_names, path_key
from leafscope.survey.names import listed
from leafscope.survey.repeats import fill_repeats
from leafscope.survey.results import LeafResult, Results

_NO_PHOTO = ("", "NA", "N/A", "n/a", "-")


@dataclass(frozen=True)
class Survey:
    """The leaves of each plot on each date, and the photos that could not be joined."""

    samples: dict[tuple[Plot, When], list[LeafResult]]
    without_result: list[str] = field(default_factory=list)
    without_plot: list[str] = field(default_factory=list)
    design_notes: list[str] = field(default_factory=list)

    @property
    def leaves(self) -> list[LeafResult]:
        """Every leaf that was joined to a plot."""
        return [leaf for sample in self.samples.values() for leaf in sample]


def join(results: Results, rows: Sequence[Row], date_order: str | None = None) -> Survey:
    """Join the results to the table's rows by photo name, and group the leaves by plot and date.

    A row may name a photo by any ending of its path that is unique, with or without the extension.
    A row that names a TIFF and no page stands for all of its pages.
    """
    rows, notes = _rows_with_photos(rows)
    names = [path_key(row.get("photo")) for row in rows]
    matches = match_names(results.photos, set(names))
    found = [(row, matches.get(name, [])) for row, name in zip(rows, names, strict=True)]
    without_result = [row.get("photo") for row, image_ids in found if not image_ids]
    if len(without_result) == len(rows):
        raise InvalidInputError(
            f"no photo in {rows[0].path} is among the results: it has names such as "
            f"{without_result[0]!r}, and they have {listed([*results.photos][:1]) or 'none'}"
        )
    # A remark under the table has no date. Other rows with no result still show the dates' order.
    found = [(row, ids) for row, ids in found if ids or row.get("date") or row.get("day")]
    times = read_times([row for row, _ in found], date_order)
    used: dict[str, Row] = {}
    joined = []
    for (row, image_ids), when in zip(found, times, strict=True):
        if not image_ids:
            continue
        check_one_file(row, image_ids)
        for image_id in image_ids:
            if image_id in results.conflicting:
                raise row.error(
                    f"{image_id} fits several results that differ; give the results of one run, "
                    "or measure each session's photos in a folder of its own"
                )
            if (first := used.setdefault(image_id, row)) is not row:
                raise row.error(f"{image_id} is also on {first.place}; list each photo once")
        joined.append((row, when, image_ids))
    design = read_design([row for row, _, _ in joined])
    samples: dict[tuple[Plot, When], list[LeafResult]] = defaultdict(list)
    for plot, (_, when, image_ids) in zip(design.plots, joined, strict=True):
        samples[plot, when] += [leaf for each in image_ids for leaf in results.photos[each]]
    without_plot = [image_id for image_id in results.photos if image_id not in used]
    return Survey(dict(samples), without_result, without_plot, [*design.notes, *notes])


def _rows_with_photos(rows: Sequence[Row]) -> tuple[list[Row], list[str]]:
    """Leave out the rows that name no photo, as those of a lost plot, and say what was done."""
    rows, filled = fill_repeats(rows)
    notes = []
    if filled:
        notes.append(f"empty cells were taken to repeat the cell above, under {listed(filled)}")
    if lacking := [row.place for row in rows if row.get("photo") in _NO_PHOTO]:
        notes.append(f"left out, having no photo: {listed(lacking)}")
    if len(lacking) == len(rows):
        raise rows[0].error("photo is empty, here and in every row; fill in the files' names")
    return [row for row in rows if row.get("photo") not in _NO_PHOTO], notes
