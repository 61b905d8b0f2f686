"""Plots the stage memberships of the shipped rules."""

import numpy as np
from matplotlib.figure import Figure

from docs.figures.places import IMAGES
from leafscope.severity.grading import memberships
from leafscope.severity.rules import STAGES, Rules

COLOURS = ("tab:green", "goldenrod", "tab:orange", "tab:red")
PANELS = (("", "network", 40), ("coffee", "network", 20), ("corn", "paper-threshold", 100))


def main() -> None:
    figure = Figure((10, 2.8), dpi=110, layout="constrained")
    for axes, (label, method, most) in zip(figure.subplots(1, 3, sharey=True), PANELS, strict=True):
        rule, percents = Rules().find(label, method), np.linspace(0, most, 2001)
        shares = [memberships(rule, percent) for percent in percents]
        for stage, colour in zip(STAGES, COLOURS, strict=True):
            curve = [each[stage] for each in shares]
            axes.fill_between(percents, curve, color=colour, alpha=0.45, label=stage)
        axes.set(title=rule.name, xlabel="Percent", xlim=(0, most), ylim=(0, 1))
    figure.axes[0].set_ylabel("Membership")
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside right center")
    figure.savefig(IMAGES / "memberships.png")


if __name__ == "__main__":
    main()
