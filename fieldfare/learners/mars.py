"""Multivariate adaptive regression splines of degree 1, by the rules of R's earth."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.hinges import Hinges
from fieldfare.learners.logistic import Design, fit_logistic
from fieldfare.learners.term_model import (
    CLASS,
    HINGE_DOWN,
    HINGE_UP,
    LINEAR,
    TermModel,
    join_terms,
    make_terms,
    term_values,
)

_RIDGE = 0.01  # hinges separate a small sample easily
_SMALLEST_GAIN = 0.001  # in R squared
_COLLINEAR = 1e-8  # a column with less of its sum of squares left adds nothing new


class MARS(Learner):
    """Least squares chooses the terms, and a logistic regression gives their coefficients.

    `penalty` is the price of a knot in the GCV. With `balanced=False` this is earth's default
    fit. Balanced, the background weighs as much as the presences, and the GCV counts the
    effective number of rows. An unseen class is taken for the commonest one.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        balanced: bool = True,
        penalty: float = 2.0,
        max_terms: int | None = None,
    ) -> None:
        self.categorical = categorical
        self.balanced = balanced
        self.penalty = penalty
        self.max_terms = max_terms

    def _fit(self, sample: Sample) -> TermModel:
        weights = sample.weights(balanced=self.balanced)
        terms = _ForwardPass(sample, weights).run(self.max_terms)
        values = term_values(terms, sample.layers)
        kept, self.gcv_ = _prune(Design.of(values).matrix, sample.presence, weights, self.penalty)
        design = Design.of(values[kept])
        fit = fit_logistic(design.matrix, sample.presence, weights, ridge=_RIDGE)
        slopes, intercept = design.unstandardise(fit.coefficients)
        return TermModel.clamped_to(sample.layers, terms[kept], slopes, intercept)


class _ForwardPass:
    """Adds the pair of hinges that most lowers the residual sum of squares, again and again.

    A pair spans the same space as its predictor and one hinge. For each such candidate, the pass
    keeps the part of its sums of squares that the terms so far leave unexplained.
    """

    def __init__(self, sample: Sample, weights: NDArray[np.float64]) -> None:
        self.layers, self.weights = sample.layers, weights
        self.predictors = join_terms(
            [make_terms(LINEAR, sample.continuous_layers)]
            + [make_terms(CLASS, j, sample.classes(j)[1:]) for j in sample.categorical_layers]
        )
        values = term_values(self.predictors, sample.layers)
        self.centred = values - values.mean(axis=1, keepdims=True)
        continuous = sample.continuous_layers.size
        knots = [_candidate_knots(row, len(values)) for row in values[:continuous]]
        self.knots = np.concatenate([np.empty(0), *knots])
        self.hinges = Hinges(
            self.centred[:continuous], [row - values[j].mean() for j, row in enumerate(knots)]
        )
        self.linear_left = self.centred**2 @ weights
        self.shared_left = self.hinges.dot(self.hinges.layers * weights)
        self.hinge_left = self.shared_left - self.hinges.knots * self.hinges.dot(weights)
        self.linear_floor = _COLLINEAR * self.linear_left
        self.hinge_floor = _COLLINEAR * self.linear_left[self.hinges.layer_of_knot]
        self.basis = np.empty((0, weights.size))
        self.residuals = sample.presence.astype(np.float64)
        self._extend_basis(np.ones(weights.size))

    def run(self, max_terms: int | None) -> NDArray[np.void]:
        if self.predictors.size == 0:
            return self.predictors
        limit = max_terms or min(200, max(20, 2 * self.predictors.size)) + 1
        total = self.weights @ self.residuals**2
        chosen = []
        for _ in range((limit - 1) // 2):
            gain, terms = self._best_addition()
            if gain < _SMALLEST_GAIN * total:
                break
            chosen.append(terms)
            for column in term_values(terms, self.layers):
                self._extend_basis(column)
        return join_terms(chosen)

    def _best_addition(self) -> tuple[float, NDArray[np.void]]:
        weighted = self.weights * self.residuals
        is_new = self.linear_left > self.linear_floor
        inverse = np.divide(1, self.linear_left, out=np.zeros(is_new.size), where=is_new)
        linear_fit = self.centred @ weighted
        linear_gain = linear_fit**2 * inverse

        owner = self.hinges.layer_of_knot
        slope = self.shared_left * inverse[owner]
        left = self.hinge_left - slope * self.shared_left
        hinge_fit = self.hinges.dot(weighted) - slope * linear_fit[owner]
        usable = left > self.hinge_floor
        pair_gain = np.where(usable, linear_gain[owner], 0.0)
        pair_gain[usable] += hinge_fit[usable] ** 2 / left[usable]

        if pair_gain.max(initial=0.0) <= linear_gain.max():
            return linear_gain.max(), self.predictors[[linear_gain.argmax()]]
        best = pair_gain.argmax()
        layer = self.predictors["layer"][owner[best]]
        kinds = (HINGE_UP, HINGE_DOWN) if is_new[owner[best]] else (HINGE_UP,)
        return pair_gain[best], join_terms([make_terms(k, layer, self.knots[best]) for k in kinds])

    def _extend_basis(self, column: NDArray[np.float64]) -> None:
        for _ in range(2):  # the second round removes what rounding left of the first
            column = column - (self.basis @ (self.weights * column)) @ self.basis
        column /= math.sqrt(self.weights @ column**2)
        weighted = self.weights * column
        on_linear, on_hinges = self.centred @ weighted, self.hinges.dot(weighted)
        self.linear_left = self.linear_left - on_linear**2
        self.hinge_left = self.hinge_left - on_hinges**2
        self.shared_left = self.shared_left - on_hinges * on_linear[self.hinges.layer_of_knot]
        self.residuals -= (weighted @ self.residuals) * column
        self.basis = np.vstack([self.basis, column])


def _candidate_knots(values: NDArray[np.float64], predictors: int) -> NDArray[np.float64]:
    """Return observed values, spaced by Friedman's minspan and endspan."""
    rows = values.size
    end_span = max(1, min(int(7.32193 + math.log2(predictors)), rows // 2 - 1))
    min_span = max(1, int((2.9702 + math.log(predictors * rows)) / 1.7329))
    ascending = np.sort(values)
    first = end_span + (rows - 2 * end_span) % min_span // 2
    knots = np.unique(ascending[first : rows - end_span : min_span])
    return knots[(knots > ascending[0]) & (knots < ascending[-1])]


def _prune(
    design: NDArray[np.float64], presence: NDArray[np.bool_], weights: NDArray, penalty: float
) -> tuple[NDArray[np.intp], float]:
    """Delete the least useful term until none is left. Return the best set's terms and GCV."""
    shares = weights / weights.sum()
    effective_rows = 1 / (shares @ shares)
    gram, moments = (design * shares) @ design.T, design @ (shares * presence)
    kept = np.arange(len(design))
    best, best_gcv = kept[:1], math.inf
    while True:
        inverse = np.linalg.inv(gram[np.ix_(kept, kept)])
        coefficients = inverse @ moments[kept]
        mean_square = max(shares @ presence - coefficients @ moments[kept], 0.0)
        freedom = 1 - (kept.size + penalty * (kept.size - 1) / 2) / effective_rows
        if freedom > 0 and mean_square / freedom**2 <= best_gcv:
            best, best_gcv = kept, float(mean_square / freedom**2)
        if kept.size == 1:
            return best[1:] - 1, best_gcv
        kept = np.delete(kept, 1 + np.argmin((coefficients**2 / np.diag(inverse))[1:]))
