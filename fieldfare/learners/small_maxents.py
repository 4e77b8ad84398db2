"""Maxent on every pair of layers, fitted on a table of counts instead of on the rows."""

import math
from collections.abc import Sequence

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.learners.maxent import descend
from fieldfare.learners.maxent_features import (
    CLASS_CONSTANTS,
    HINGE_CONSTANT,
    LINEAR_CONSTANTS,
    QUADRATIC_CONSTANTS,
    RANGE_SHARE,
    default_feature_classes,
)
from fieldfare.learners.pair_model import SIDE
from fieldfare.learners.small_models import PairData, SmallModels

_KNOTS = 6
_MAX_STEPS = 100
_TOLERANCE = 1e-4
_SMALLEST_STEP = 1e-4


class SmallMaxents(SmallModels):
    """maxnet's features and penalties, with no products, at the mean value of each bin."""

    def __init__(
        self,
        *,
        categorical: Sequence[int] = (),
        features: str | None = None,
        multiplier: float = 1.0,
    ) -> None:
        self.categorical = categorical
        self.features = features
        self.multiplier = multiplier

    def _fit_pairs(self, data: PairData, *, final: bool) -> NDArray[np.float64]:
        # The inner folds must score the features that the final fit will use.
        classes = self.features or default_feature_classes(int(data.sample.presence.sum()))
        by_layer = [_features(data, layer, classes) for layer in range(len(data.bins))]
        starts = np.cumsum([0, *(len(features) for features, _, _ in by_layer)])
        features, means, penalties = (np.concatenate(part) for part in zip(*by_layer, strict=True))
        shares = data.counts / data.counts.sum(axis=(1, 2), keepdims=True)
        ratios, converged = np.empty(shares.shape), np.empty(len(shares), dtype=bool)
        prices = penalties * self.multiplier
        _fit_all(data.pairs, starts, features, means, prices, shares, ratios, converged)
        ratios[~converged] = np.nan
        return ratios / (1 + ratios)


def _features(data: PairData, layer: int, classes: str) -> tuple[NDArray, NDArray, NDArray]:
    """Return a layer's (features, bins), with their means over the presences, and penalties."""
    bins, size = data.bins[layer], data.presences.size
    rows = np.bincount(bins, minlength=SIDE)
    filled = np.flatnonzero(rows)
    if data.sample.categorical[layer]:
        plain, hinges, constants = np.eye(SIDE)[filled], np.empty((0, SIDE)), CLASS_CONSTANTS
    else:
        centres = np.bincount(bins, data.sample.layers[layer], SIDE)[filled] / rows[filled]
        unit = np.interp(np.arange(SIDE), filled, (centres - centres[0]) / (np.ptp(centres) or 1))
        plain = np.array([unit, (2 * unit - 1) ** 2] if "q" in classes else [unit])
        constants = QUADRATIC_CONSTANTS if "q" in classes else LINEAR_CONSTANTS
        knots = np.linspace(0, 1, _KNOTS + 2)[1:-1, None] if "h" in classes else np.empty((0, 1))
        hinges = np.maximum(np.vstack([(unit - knots) / (1 - knots), 1 - unit / knots]), 0)
    features = np.vstack([plain, hinges])
    at_presences, root = features[:, bins[data.presences]], math.sqrt(size)
    spread = at_presences.std(axis=1, ddof=min(1, size - 1))
    penalties = np.where(
        np.arange(len(features)) < len(plain),
        np.interp(size, *constants) * spread,
        HINGE_CONSTANT * np.maximum(spread, 1 / root),
    )
    return features, at_presences.mean(axis=1), np.maximum(penalties / root, RANGE_SHARE)


@njit(cache=True, nogil=True)
def _fit_all(
    pairs: NDArray,
    starts: NDArray,
    features: NDArray,
    means: NDArray,
    penalties: NDArray,
    shares: NDArray,
    ratios: NDArray,
    converged: NDArray,
) -> None:
    """These kernels spell out their loops, since array expressions take seconds to compile."""
    for pair in range(len(pairs)):
        first, second = pairs[pair, 0], pairs[pair, 1]
        split = starts[first + 1] - starts[first]
        used = np.empty(split + starts[second + 1] - starts[second], dtype=np.int64)
        for place in range(used.size):
            used[place] = starts[first] + place if place < split else starts[second] + place - split
        own = np.empty((used.size, SIDE))
        own_means, prices = np.empty(used.size), np.empty(used.size)
        for place in range(used.size):
            own_means[place], prices[place] = means[used[place]], penalties[used[place]]
            for code in range(SIDE):
                own[place, code] = features[used[place], code]
        converged[pair] = _solve(own, split, own_means, prices, shares[pair], ratios[pair])


@njit(cache=True, nogil=True)
def _solve(
    features: NDArray, split: int, means: NDArray, prices: NDArray, shares: NDArray, ratio: NDArray
) -> bool:
    """Fill `ratio` with the density of presences over the background's. Say if it converged.

    The first `split` features are of the table's rows, and the others of its columns.
    """
    coefficients, target = np.zeros(means.size), np.empty(means.size)
    moved, descent, density = np.empty(means.size), np.empty(means.size), np.empty((SIDE, SIDE))
    objective = _evaluate(features, split, coefficients, means, prices, shares, ratio)
    for _ in range(_MAX_STEPS):
        for row in range(SIDE):
            for column in range(SIDE):
                density[row, column] = shares[row, column] * ratio[row, column]
        expected, hessian = _moments(features, split, density)
        for feature in range(means.size):
            target[feature] = coefficients[feature]
            descent[feature] = means[feature] - expected[feature]
        descend(hessian, descent, prices, target, _TOLERANCE * 1e-2)
        length = 1.0
        while True:
            for feature in range(means.size):
                value = coefficients[feature]
                moved[feature] = value + length * (target[feature] - value)
            gain = objective - _evaluate(features, split, moved, means, prices, shares, ratio)
            if gain >= 0:
                break
            length /= 2
            if length < _SMALLEST_STEP:
                _evaluate(features, split, coefficients, means, prices, shares, ratio)
                return True
        coefficients, moved, objective = moved, coefficients, objective - gain
        if gain < _TOLERANCE * length:
            return True
    return False


@njit(cache=True, nogil=True, error_model="numpy")
def _evaluate(
    features: NDArray,
    split: int,
    coefficients: NDArray,
    means: NDArray,
    prices: NDArray,
    shares: NDArray,
    ratio: NDArray,
) -> float:
    """Fill `ratio`, and return the penalised loss."""
    sums, loss = np.zeros((2, SIDE)), 0.0
    for feature in range(means.size):
        value = coefficients[feature]
        loss += prices[feature] * abs(value) - means[feature] * value
        for code in range(SIDE):
            sums[int(feature >= split), code] += value * features[feature, code]
    for side in range(2):
        top = sums[side, 0]
        for code in range(SIDE):
            top = sums[side, code] if sums[side, code] > top else top
        loss += top
        for code in range(SIDE):
            sums[side, code] = math.exp(sums[side, code] - top)
    total = 0.0
    for row in range(SIDE):
        for column in range(SIDE):
            ratio[row, column] = sums[0, row] * sums[1, column]
            total += shares[row, column] * ratio[row, column]
    for row in range(SIDE):
        for column in range(SIDE):
            ratio[row, column] *= 1 / total
    return loss + math.log(total) if total > 0 else math.inf


@njit(cache=True, nogil=True, fastmath=True)
def _moments(features: NDArray, split: int, density: NDArray) -> tuple[NDArray, NDArray]:
    """Return the features' means and covariances under a table of densities."""
    count = len(features)
    # Each feature times the density, summed onto the rows and onto the columns.
    margins, onto = np.zeros((2, SIDE)), np.zeros((count, 2, SIDE))
    for row in range(SIDE):
        for column in range(SIDE):
            margins[0, row] += density[row, column]
            margins[1, column] += density[row, column]
        for feature in range(split):
            for column in range(SIDE):
                onto[feature, 1, column] += features[feature, row] * density[row, column]
    expected, covariance = np.zeros(count), np.empty((count, count))
    for feature in range(count):
        side = int(feature >= split)
        for code in range(SIDE):
            onto[feature, side, code] = features[feature, code] * margins[side, code]
            expected[feature] += onto[feature, side, code]
        for other in range(feature + 1):
            product = 0.0
            for code in range(SIDE):
                product += onto[other, side, code] * features[feature, code]
            product -= expected[feature] * expected[other]
            covariance[feature, other] = covariance[other, feature] = product
    return expected, covariance
