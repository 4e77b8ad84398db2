"""Logistic regression on linear and squared terms, chosen stepwise by AIC."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.logistic import Design, LogisticFit, fit_logistic
from fieldfare.learners.term_model import (
    CLASS,
    LINEAR,
    PRODUCT,
    TermModel,
    join_terms,
    make_terms,
    term_values,
)

_RIDGE = 1e-5
_SEARCH_TOLERANCE = 0.01
_REFITS_PER_STEP = 3


class GLM(Learner):
    """The background weighs as much as the presences.

    `penalty` is the price of a coefficient in deviance: 2 is AIC. A categorical layer enters or
    leaves whole, and an unseen class is taken for the commonest one.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        squares: bool = True,
        stepwise: bool = True,
        penalty: float = 2.0,
    ) -> None:
        self.categorical = categorical
        self.squares = squares
        self.stepwise = stepwise
        self.penalty = penalty

    def _fit(self, sample: Sample) -> TermModel:
        groups = self._term_groups(sample)
        terms = join_terms(groups)
        design = Design.of(term_values(terms, sample.layers))
        weights = sample.weights()
        used, coefficients = np.ones(1 + terms.size, dtype=bool), np.zeros(1 + terms.size)
        if self.stepwise:
            search = _Stepwise(design.matrix, sample.presence, weights, self.penalty)
            used, coefficients = search.run([group.size for group in groups])
        coefficients[used] = fit_logistic(
            design.matrix[used], sample.presence, weights, ridge=_RIDGE, start=coefficients[used]
        ).coefficients
        slopes, intercept = design.unstandardise(coefficients)
        return TermModel.clamped_to(sample.layers, terms[used[1:]], slopes[used[1:]], intercept)

    def _term_groups(self, sample: Sample) -> list[NDArray[np.void]]:
        groups = []
        for layer in sample.continuous_layers:
            values = sample.layers[layer]
            mean = values.mean(dtype=np.float64)
            groups.append(make_terms(LINEAR, layer, mean))
            has_third_value = ((values > values.min()) & (values < values.max())).any()
            if self.squares and has_third_value:
                groups.append(make_terms(PRODUCT, layer, mean, layer, mean))
        for layer in sample.categorical_layers:
            groups.append(make_terms(CLASS, layer, sample.classes(layer)[1:]))
        return groups


class _Stepwise:
    """Adds and drops groups of terms, from the intercept alone, while that lowers the AIC.

    Refitting every possible move would be tens of times slower. Score and Wald statistics rank
    the moves from one Hessian, and a move is taken only when a true refit confirms it.
    """

    def __init__(
        self, design: NDArray, presence: NDArray[np.bool_], weights: NDArray, penalty: float
    ) -> None:
        self.design, self.presence, self.weights, self.penalty = design, presence, weights, penalty
        self.used = np.arange(len(design)) == 0
        self.coefficients = np.zeros(len(design))
        self.fit = self._refit(self.used)

    def run(self, group_sizes: list[int]) -> tuple[NDArray[np.bool_], NDArray[np.float64]]:
        """Return which rows of the design are used, and their coefficients."""
        ends = 1 + np.cumsum(group_sizes, dtype=int)
        groups = [slice(end - size, end) for size, end in zip(group_sizes, ends, strict=True)]
        moved = True
        while moved:
            ranked = np.argsort(self._expected_changes(groups), kind="stable")
            moved = any(self._try_move(groups[index]) for index in ranked[:_REFITS_PER_STEP])
        return self.used, self.coefficients

    def _expected_changes(self, groups: list[slice]) -> list[float]:
        hessian = self.fit.likelihood.hessian(self.design) + _RIDGE * np.eye(len(self.design))
        scores = self.design @ self.fit.likelihood.residuals
        covariance = np.zeros_like(hessian)
        used = np.ix_(self.used, self.used)
        covariance[used] = np.linalg.inv(hessian[used])
        information_left = hessian - hessian @ covariance @ hessian
        changes = []
        for group in groups:
            price = self.penalty * (group.stop - group.start)
            if self.used[group.start]:
                changes.append(_squared(self.coefficients[group], covariance[group, group]) - price)
            else:
                changes.append(price - _squared(scores[group], information_left[group, group]))
        return changes

    def _try_move(self, group: slice) -> bool:
        used = self.used.copy()
        used[group] = ~used[group]
        fit = self._refit(used)
        change = fit.deviance - self.fit.deviance + self.penalty * (used.sum() - self.used.sum())
        if change > -_SEARCH_TOLERANCE:
            return False
        self.used, self.fit = used, fit
        self.coefficients = np.zeros(used.size)
        self.coefficients[used] = fit.coefficients
        return True

    def _refit(self, used: NDArray[np.bool_]) -> LogisticFit:
        return fit_logistic(
            self.design[used],
            self.presence,
            self.weights,
            ridge=_RIDGE,
            start=self.coefficients[used],
            tolerance=_SEARCH_TOLERANCE,
        )


def _squared(estimate: NDArray[np.float64], variance: NDArray[np.float64]) -> float:
    """Return the squared length of an estimate, in standard errors."""
    if estimate.size == 1:
        return float(estimate[0] ** 2 / variance[0, 0])
    return float(estimate @ np.linalg.solve(variance, estimate))
