"""Which taxa model well: least squares of held-out AUC on records, group and traits."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import stats

from fieldfare.errors import InputError

_FEWEST_SPARE_TAXA = 2
Columns = dict[str, NDArray[np.float64]]


@dataclass(frozen=True)
class Coefficient:
    name: str
    estimate: float
    standard_error: float
    p_value: float


@dataclass(frozen=True)
class Term:
    """A predictor, and the F test of leaving it out."""

    name: str
    degrees_of_freedom: int
    f: float
    p_value: float
    coefficients: list[Coefficient]


@dataclass(frozen=True)
class Regression:
    taxa: int
    intercept: float
    r_squared: float
    adjusted_r_squared: float
    terms: list[Term]
    incomplete: list[str]  # taxa left out for a missing value
    redundant: list[str]  # predictors that are constant, or that earlier ones determine


def regress(
    performance: pd.Series, predictors: pd.DataFrame, *, interacting: tuple[str, ...] = ()
) -> Regression:
    """Fit as R's lm does. Both are indexed by taxon, and a column of text holds classes.

    Each pair of the `interacting` columns adds their product.
    """
    complete = predictors.notna().all(axis=1) & performance.notna()
    y = performance[complete].to_numpy(float)
    offered = {str(name): _coded(column) for name, column in predictors[complete].items()}
    for a, b in combinations(interacting, 2):
        offered[f"{a} × {b}"] = {
            f"{i} × {j}": u * v for i, u in offered[a].items() for j, v in offered[b].items()
        }
    design, owners = _design(offered, y.size)
    spare = y.size - design.shape[1]
    if np.ptp(y) == 0:
        raise InputError("Every taxon has the same score, so there is nothing to explain.")

    inverse = np.linalg.pinv(design)
    estimates = inverse @ y
    error = _squared_error(design, y)
    variance = max(error / spare, np.finfo(float).eps ** 2)
    errors = np.sqrt(variance * np.sum(inverse**2, axis=1))
    p_values = 2 * stats.t.sf(np.abs(estimates / errors), spare)
    figures = np.column_stack([estimates, errors, p_values]).tolist()
    terms = []
    for name in offered:
        if own := [index for index, (term, _) in owners.items() if term == name]:
            gain = _squared_error(np.delete(design, own, axis=1), y) - error
            f = max(gain, 0) / len(own) / variance
            coefficients = [Coefficient(owners[index][1], *figures[index]) for index in own]
            p_value = float(stats.f.sf(f, len(own), spare))
            terms.append(Term(name, len(own), float(f), p_value, coefficients))
    unexplained = float(error / np.sum((y - y.mean()) ** 2))
    return Regression(
        taxa=y.size,
        intercept=float(estimates[0]),
        r_squared=1 - unexplained,
        adjusted_r_squared=1 - unexplained * (y.size - 1) / spare,
        terms=terms,
        incomplete=[str(taxon) for taxon in complete.index[~complete]],
        redundant=[name for name in offered if name not in {term.name for term in terms}],
    )


def _coded(column: pd.Series) -> Columns:
    """Return a number as it is, and each class but the first as 0 or 1."""
    if pd.api.types.is_numeric_dtype(column):
        return {str(column.name): column.to_numpy(float)}
    levels = sorted(set(column))
    return {f"{level} − {levels[0]}": (column == level).to_numpy(float) for level in levels[1:]}


def _design(
    offered: dict[str, Columns], taxa: int
) -> tuple[NDArray[np.float64], dict[int, tuple[str, str]]]:
    """Return the columns that each add something, and the term and name of all but the first."""
    design, owners = np.ones((taxa, 1)), {}
    for term, columns in offered.items():
        for name, values in columns.items():
            if taxa and _squared_error(design, values) > 1e-14 * (values @ values):
                owners[design.shape[1]] = term, name
                design = np.column_stack([design, values])
            if taxa - design.shape[1] < _FEWEST_SPARE_TAXA:
                raise InputError(
                    f"Too few taxa have every value ({taxa}) to estimate the effect of {term}. "
                    "Train more taxa, or use fewer traits and classes."
                )
    return design, owners


def _squared_error(design: NDArray[np.float64], y: NDArray[np.float64]) -> float:
    return float(np.sum((y - design @ np.linalg.lstsq(design, y)[0]) ** 2))
