"""Weighted logistic regression by Newton's method."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_MAX_STEPS = 50
_SMALLEST_STEP = 1e-6


@dataclass(frozen=True)
class Likelihood:
    """The weighted binomial loss (half the deviance) at some log-odds, with its derivatives."""

    loss: float
    residuals: NDArray[np.float64]  # minus the first derivative, for each row
    curvature: NDArray[np.float64]  # the second

    @classmethod
    def at(cls, log_odds: NDArray, presence: NDArray[np.bool_], weights: NDArray) -> Likelihood:
        lesser_odds = np.exp(-np.abs(log_odds))
        greater_chance = 1 / (1 + lesser_odds)
        lesser_chance = lesser_odds * greater_chance
        losses = np.maximum(log_odds, 0) - np.log(greater_chance) - presence * log_odds
        return cls(
            loss=float(weights @ losses),
            residuals=weights * (presence - np.where(log_odds > 0, greater_chance, lesser_chance)),
            curvature=weights * greater_chance * lesser_chance,
        )

    def hessian(self, design: NDArray[np.float64]) -> NDArray[np.float64]:
        scaled = design * np.sqrt(self.curvature)
        return scaled @ scaled.T


@dataclass(frozen=True)
class Design:
    """A row of ones, then each term standardised, so that one ridge suits every term."""

    matrix: NDArray[np.float64]  # (1 + terms, rows)
    means: NDArray[np.float64]
    scales: NDArray[np.float64]

    @classmethod
    def of(cls, values: NDArray[np.float64]) -> Design:
        means, scales = values.mean(axis=1), values.std(axis=1)
        scales[scales == 0] = 1
        standardised = (values - means[:, None]) / scales[:, None]
        return cls(np.vstack([np.ones(values.shape[1]), standardised]), means, scales)

    def unstandardise(self, coefficients: NDArray[np.float64]) -> tuple[NDArray[np.float64], float]:
        """Return the coefficients of the original terms, and the intercept."""
        slopes = coefficients[1:] / self.scales
        return slopes, float(coefficients[0] - slopes @ self.means)


@dataclass(frozen=True)
class LogisticFit:
    coefficients: NDArray[np.float64]
    likelihood: Likelihood

    @property
    def deviance(self) -> float:
        return 2 * self.likelihood.loss


def fit_logistic(
    design: NDArray[np.float64],
    presence: NDArray[np.bool_],
    weights: NDArray[np.float64],
    *,
    ridge: float,
    start: NDArray[np.float64] | None = None,
    tolerance: float = 1e-9,
) -> LogisticFit:
    """Fit a (terms, rows) design. The ridge keeps separated or repeated terms finite.

    It stops when a further step promises to lower the deviance by less than `tolerance`.
    """

    def fit_at(coefficients: NDArray[np.float64]) -> LogisticFit:
        return LogisticFit(coefficients, Likelihood.at(coefficients @ design, presence, weights))

    def objective(fit: LogisticFit) -> float:
        return fit.deviance + ridge * float(fit.coefficients @ fit.coefficients)

    fit = fit_at(np.zeros(len(design)) if start is None else start)
    for _ in range(_MAX_STEPS):
        descent = design @ fit.likelihood.residuals - ridge * fit.coefficients
        hessian = fit.likelihood.hessian(design) + ridge * np.eye(len(design))
        step = np.linalg.solve(hessian, descent)
        if step @ descent < tolerance:
            break
        length = 1.0
        while objective(trial := fit_at(fit.coefficients + length * step)) > objective(fit):
            length /= 2
            if length < _SMALLEST_STEP:
                return fit
        fit = trial
    return fit
