"""Maxent as R's maxnet fits it: a lasso logistic regression with a very heavy background."""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray
from scipy.special import logsumexp

from fieldfare.errors import CannotModelError, InputError
from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.logistic import Likelihood
from fieldfare.learners.maxent_features import Features, default_feature_classes
from fieldfare.learners.term_model import TermModel, term_values

OUTPUTS = ("cloglog", "logistic", "balanced")
_BACKGROUND_WEIGHT = 100.0
_MAX_STEPS = 200
_MAX_SWEEPS = 1000
_NEW_FEATURES_PER_STEP = 40
_TOLERANCE = 2e-5  # of the objective, for each presence
_SMALLEST_STEP = 1e-6


class Maxent(Learner):
    """`features` holds initials of linear, quadratic, hinge and product; by default the number of
    presences decides. `multiplier` scales every penalty.

    `output` is maxnet's `cloglog` or `logistic`, or `balanced`: the chance of a presence when
    presences and background weigh the same, which is what the other learners estimate.
    """

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        features: str | None = None,
        multiplier: float = 1.0,
        output: str = "cloglog",
    ) -> None:
        self.categorical = categorical
        self.features = features
        self.multiplier = multiplier
        self.output = output

    def _fit(self, sample: Sample) -> TermModel:
        if self.output not in OUTPUTS:
            raise InputError(f"Maxent's output must be one of {', '.join(OUTPUTS)}.")
        if not set(self.features or "") <= set("lqhp") or self.multiplier <= 0:
            raise InputError("Maxent needs features from l, q, h and p, and a positive multiplier.")
        presences = int(sample.presence.sum())
        layers, presence = _with_presences_in_background(sample)
        features = Features(sample, layers, self.features or default_feature_classes(presences))
        coefficients = _solve(features, presence, features.penalties * self.multiplier * presences)
        terms, coefficients = features.terms[coefficients != 0], coefficients[coefficients != 0]

        sums = (coefficients @ term_values(terms, layers))[~presence]
        normaliser = logsumexp(sums)
        self.entropy_ = float(-np.exp(sums - normaliser) @ (sums - normaliser))
        offset = math.log(sums.size) if self.output == "balanced" else self.entropy_
        link = "cloglog" if self.output == "cloglog" else "logit"
        return TermModel.clamped_to(layers, terms, coefficients, offset - normaliser, link)


def _with_presences_in_background(sample: Sample) -> tuple[NDArray[np.float32], NDArray[np.bool_]]:
    """Without them, a presence unlike all of the background would have no finite fit."""
    rows = np.flatnonzero(sample.presence)
    distinct, first = np.unique(sample.fingerprints[rows], return_index=True)
    added = rows[first[~np.isin(distinct, sample.fingerprints[~sample.presence])]]
    layers = np.ascontiguousarray(np.hstack([sample.layers, sample.layers[:, added]]))
    return layers, np.append(sample.presence, np.zeros(added.size, dtype=bool))


def _solve(features: Features, presence: NDArray[np.bool_], penalties: NDArray) -> NDArray:
    """Take Newton steps on a working set: the features in use, and the most promising others."""
    weights = np.where(presence, 1.0, _BACKGROUND_WEIGHT)
    coefficients = np.zeros(penalties.size)
    log_odds = np.full(presence.size, math.log(presence.sum() / weights[~presence].sum()))
    likelihood = Likelihood.at(log_odds, presence, weights)
    objective, tolerance = likelihood.loss, _TOLERANCE * presence.sum()
    for _ in range(_MAX_STEPS):
        working = _working_set(features, coefficients, penalties, likelihood)
        current, prices = coefficients[working], penalties[working]
        # Centring the features separates them from the intercept, which is not penalised.
        values, curvature = (
            term_values(features.terms[working], features.layers),
            likelihood.curvature,
        )
        values -= (values @ curvature / curvature.sum())[:, None]
        target = current.copy()
        descent = values @ likelihood.residuals
        descend(likelihood.hessian(values), descent, prices, target, tolerance * 1e-4)
        direction = (target - current) @ values + likelihood.residuals.sum() / curvature.sum()

        length = 1.0
        while True:
            moved = current + length * (target - current)
            likelihood = Likelihood.at(log_odds + length * direction, presence, weights)
            gain = objective - likelihood.loss - prices @ np.abs(moved)
            if gain >= 0:
                break
            length /= 2
            if length < _SMALLEST_STEP:
                return coefficients
        coefficients[working] = moved
        log_odds += length * direction
        objective -= gain
        if gain < tolerance * length:
            return coefficients
    raise CannotModelError(f"Maxent did not converge in {_MAX_STEPS} steps.")


def _working_set(
    features: Features, coefficients: NDArray, penalties: NDArray, likelihood: Likelihood
) -> NDArray[np.intp]:
    # The residuals as they would be after a step in the intercept alone.
    shift = likelihood.residuals.sum() / likelihood.curvature.sum()
    merit = np.abs(features.dot(likelihood.residuals - shift * likelihood.curvature)) / penalties
    merit[coefficients != 0] = 0
    promising = np.flatnonzero((merit > 1) & features.peaks(merit))
    best = promising[np.argsort(-merit[promising], kind="stable")[:_NEW_FEATURES_PER_STEP]]
    return np.union1d(np.flatnonzero(coefficients), best)


@njit(cache=True, nogil=True)
def descend(
    hessian: NDArray, descent: NDArray, prices: NDArray, coefficients: NDArray, tolerance: float
) -> None:
    """Minimise a quadratic plus a lasso penalty in place, one coefficient at a time."""
    for _ in range(_MAX_SWEEPS):
        gain = 0.0
        for feature in range(coefficients.size):
            row = hessian[feature]
            if row[feature] <= 0:
                continue
            pull = descent[feature] + row[feature] * coefficients[feature]
            value = math.copysign(max(abs(pull) - prices[feature], 0.0), pull) / row[feature]
            change = value - coefficients[feature]
            if change != 0:
                coefficients[feature] = value
                gain += row[feature] * change * change
                for other in range(descent.size):
                    descent[other] -= change * row[other]
        if gain < tolerance:
            return
