"""Renders a survey's `report.html`, a single file with its tables and charts embedded."""

import base64
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from datetime import date
from importlib.metadata import version
from pathlib import Path
from statistics import fmean

import jinja2

from leafscope.survey import tukey
from leafscope.survey.dates import When, day_number, time_label
from leafscope.survey.overlays import overlay_pictures
from leafscope.survey.review import FlaggedLeaf, flag_leaves
from leafscope.survey.summary import Summary

_MOST_GRID_COLUMNS = 12


def report_page(
    summary: Summary,
    source: str,
    cautions: Sequence[str],
    figures: Mapping[str, bytes],
    overlays: Path | None = None,
) -> str:
    """Render the report as HTML. `source` names the table or pattern that gave the design."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        base64=lambda content: base64.b64encode(content).decode(),
        fixed=_fixed,
        counted=_counted,
        time=time_label,
        heading=_heading,
    )
    to_review: dict[str, list[FlaggedLeaf]] = defaultdict(list)
    for each in flag_leaves(summary.survey):
        to_review[each.leaf.image_id].append(each)
    leaves, trial = summary.survey.leaves, summary.trial
    layout = defaultdict(list)
    measured: Counter[str] = Counter()
    for plot in summary.curves:
        layout[plot.treatment, plot.block].append(plot)
    for assessment in summary.assessments:
        measured[assessment.plot.name] += assessment.measured
    responses = [value for each in trial.treatments for value in each.values] if trial else []
    return environment.get_template("report.html").render(
        summary=summary,
        trial=trial,
        design=design_sentence(summary),
        source=source,
        cautions=cautions,
        figures=figures,
        layout=dict(layout),
        blocks=summary.blocks,
        wide=_MOST_GRID_COLUMNS,
        measured=measured,
        incidence={(each.plot, each.date): each.incidence_percent for each in summary.assessments},
        leaf_count=len(leaves),
        photo_count=len({leaf.image_id for leaf in leaves}),
        pooled=any(leaf.pooled for leaf in leaves),
        rules=sorted({leaf.rule for leaf in leaves} - {""}),
        span=round(day_number(summary.dates[-1]) - day_number(summary.dates[0]), 2),
        grand_mean=fmean(responses) if responses else None,
        alpha=tukey.ALPHA,
        to_review=to_review,
        pictures=overlay_pictures(overlays, to_review, summary.results.photos) if overlays else {},
        version=version("leafscope"),
    )


def design_sentence(summary: Summary) -> str:
    """Describe the design, as in `2 treatments in 3 blocks: 6 plots on 4 dates`."""
    extent = f"{_counted(len(summary.curves), 'plot')} on {_counted(len(summary.dates), 'date')}"
    if not summary.trial:
        return f"{extent}, with no treatments"
    blocks = _counted(len(summary.blocks), "block") if summary.blocks else ""
    treatments = _counted(len(summary.trial.treatments), "treatment")
    return f"{treatments} {f'in {blocks}' if blocks else 'with no blocks'}: {extent}"


def _heading(when: When) -> str:
    """Format a time briefly, to head a column: `4 May` or `day 7`."""
    return f"{when.day} {when:%b}" if isinstance(when, date) else time_label(when)


def _counted(count: float, one: str, several: str = "") -> str:
    return f"{count:,} {one if count == 1 else several or one + 's'}"


def _fixed(value: float | None, decimals: int = 1) -> str:
    if value is None:
        return "\N{EN DASH}"
    return f"{value:z,.{decimals}f}".replace("-", "\N{MINUS SIGN}")
