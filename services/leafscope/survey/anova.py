"""Analysis of variance for a completely randomised or a randomised block design."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, stats

type _Doubles = NDArray[np.float64]


class UntestableError(Exception):
    """The data allow no analysis of variance. The message says why."""


@dataclass(frozen=True)
class AnovaRow:
    """One row of the table of analysis of variance."""

    source: str
    df: int
    sum_of_squares: float
    mean_square: float
    f: float | None = None
    p: float | None = None


@dataclass(frozen=True)
class Anova:
    """An analysis of variance: a least-squares fit of treatments and blocks as fixed effects."""

    sources: list[AnovaRow]
    """Treatment, block if there are blocks, and residual."""
    treatments: list[str]
    means: _Doubles
    """Each treatment's least-squares mean: what it would average over all the blocks."""
    covariance: _Doubles
    """Of those means."""
    complete: bool
    """Each treatment is equally often in every block, so `means` are the plain means."""
    fitted: _Doubles
    residuals: _Doubles

    @property
    def residual(self) -> AnovaRow:
        """The table's residual row."""
        return self.sources[-1]


def analyse(values: Sequence[float], treatments: Sequence[str], blocks: Sequence[str]) -> Anova:
    """Run an analysis of variance on one value for each plot.

    If all plots have the same block, the design is taken as completely randomised.

    Each factor's sum of squares is what it explains beyond the other (type II). So the result does
    not depend on their order, and missing plots and unequal numbers need no special case.
    """
    observed, names = np.array(values, float), list(dict.fromkeys(treatments))
    if len(names) < 2:
        raise UntestableError("fewer than two treatments were measured")
    in_treatment, in_block = _indicators(treatments), _indicators(blocks)
    # Block effects are made to sum to zero, so the treatments' coefficients are their means.
    model = np.hstack([in_treatment, in_block[:, 1:] - in_block[:, :1]])
    if len(names) == len(observed):
        raise UntestableError("there is no replication: each treatment has only one plot")
    if np.linalg.matrix_rank(model) < model.shape[1]:
        raise UntestableError(
            "some treatments share no blocks with the rest, so the two effects cannot be separated"
        )
    if not (df := len(observed) - model.shape[1]):
        raise UntestableError("there is too little replication to estimate the error")

    coefficients = linalg.lstsq(model, observed)[0]
    fitted = model @ coefficients
    error = float(np.sum((observed - fitted) ** 2))
    if error <= 1e-20 * float(observed @ observed):
        raise UntestableError(
            "replicate plots do not vary at all, so the error cannot be estimated"
        )

    def source(name: str, own: _Doubles, other: _Doubles) -> AnovaRow:
        other_means = other.T @ observed / other.sum(axis=0)
        squares = max(float(np.sum((observed - other @ other_means) ** 2)) - error, 0)
        own_df = own.shape[1] - 1
        f = (squares / own_df) / (error / df)
        return AnovaRow(
            name, own_df, squares, squares / own_df, f, float(stats.f.sf(f, own_df, df))
        )

    sources = [source("treatment", in_treatment, in_block)]
    if in_block.shape[1] > 1:
        sources.append(source("block", in_block, in_treatment))
    sources.append(AnovaRow("residual", df, error, error / df))
    own, counts = slice(len(names)), in_treatment.T @ in_block
    covariance = linalg.inv(model.T @ model)[own, own] * error / df
    complete = bool(np.all(counts == counts[:, :1]))
    return Anova(sources, names, coefficients[own], covariance, complete, fitted, observed - fitted)


def _indicators(levels: Sequence[str]) -> _Doubles:
    """A column for each level, in order of first appearance, with ones in the rows that have it."""
    numbers = {level: number for number, level in enumerate(dict.fromkeys(levels))}
    return np.eye(len(numbers))[[numbers[level] for level in levels]]
