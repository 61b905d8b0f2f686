"""Tukey's test of every pair of treatments, and the letters that show its result."""

from dataclasses import dataclass
from string import ascii_letters

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from leafscope.survey.anova import Anova

ALPHA = 0.05


@dataclass(frozen=True)
class Groups:
    """The result of Tukey's test, as letters.

    Treatments that share a letter do not differ significantly. The highest mean has `a`.
    """

    letters: dict[str, str]
    least_difference: float | None
    """The honestly significant difference, if it is the same for every pair."""


def tukey_groups(anova: Anova) -> Groups:
    """Run the Tukey-Kramer test on every pair of treatments, and assign their letters."""
    order = np.argsort(-anova.means, kind="stable")
    means, covariance = anova.means[order], anova.covariance[np.ix_(order, order)]
    variances = np.add.outer(covariance.diagonal(), covariance.diagonal()) - 2 * covariance
    critical = stats.studentized_range.ppf(1 - ALPHA, len(means), anova.residual.df)
    least = critical * np.sqrt(variances.clip(0) / 2)
    letters = compact_letters(np.abs(np.subtract.outer(means, means)) <= least)
    pairs = least[np.triu_indices(len(means), 1)]
    return Groups(
        {anova.treatments[index]: own for index, own in zip(order, letters, strict=True)},
        float(pairs[0]) if np.allclose(pairs, pairs[0]) else None,
    )


def compact_letters(alike: NDArray[np.bool_]) -> list[str]:
    """Make a compact letter display: two items share a letter exactly when they are `alike`.

    Each pair that is alike but shares no letter yet starts a group, which then takes in every item
    that is alike to all of its members.
    """
    groups: list[list[int]] = []
    lettered = np.zeros_like(alike)
    for first in range(len(alike)):
        while (partners := np.flatnonzero(alike[first] & ~lettered[first])).size:
            members = [first, partners[-1]]
            fits = alike[first] & alike[partners[-1]]
            for other in range(len(alike)):
                if fits[other]:
                    members.append(other)
                    fits &= alike[other]
            lettered[np.ix_(members, members)] = True
            groups.append(sorted(set(members)))
    many = len(groups) > len(ascii_letters)  # Then groups are numbered instead.
    letters: list[list[str]] = [[] for _ in alike]
    for number, group in enumerate(sorted(groups)):
        for member in group:
            letters[member].append(f"g{number + 1}" if many else ascii_letters[number])
    return [(" " * many).join(own) for own in letters]
