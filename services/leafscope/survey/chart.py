"""The disease progress curves as a picture."""

from datetime import date
from pathlib import Path

import numpy as np
from cycler import cycler
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure

from leafscope.outputs import whole

_STYLES = cycler(marker=list("os^D")) * cycler(color=colormaps["tab10"](range(10)).tolist())


def draw_progress(curves: dict[str, dict[date, float]], path: Path) -> None:
    """One line for each plot, with a legend while the lines can be told apart."""
    # A plot's name is text, even with dollar signs in it.
    with rc_context({"text.parse_math": False, "date.converter": "concise"}):
        figure = Figure((8, 4.5), dpi=150, layout="constrained")
        axes = figure.subplots()
        axes.set_prop_cycle(_STYLES)
        lines = [
            axes.plot(np.array(list(curve), "datetime64[D]"), list(curve.values()), clip_on=False)[
                0
            ]
            for curve in curves.values()
        ]
        axes.set(title="Disease progress", ylabel="Mean severity (% of leaf area)", ylim=(0, None))
        axes.grid(alpha=0.3)
        if len(curves) <= len(_STYLES):
            columns = 1 + len(curves) // 16
            figure.legend(
                lines, list(curves), title="Plot", loc="outside right upper", ncols=columns
            )
        with whole(path) as draft:
            figure.savefig(draft)
