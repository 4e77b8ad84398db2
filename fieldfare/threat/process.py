"""A Gaussian process classifier: taxa that are alike, near or related share their risk.

It is fitted by Laplace's approximation, which gives leave-one-out scores with no refitting.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, lapack
from scipy.special import expit

from fieldfare.cleaning.sphere import EARTH_RADIUS_KM
from fieldfare.threat.calibration import Floats, log_loss
from fieldfare.threat.preparation import Features

Kernel = Callable[[NDArray, NDArray], NDArray[np.float32]]

# Time grows with the cube of the taxa, so beyond this number a sample stands for them.
MOST_TAXA = 1000
# The prior variance, in log odds, of each part of a taxon's risk.
_INTERCEPT, _EACH_RANGE_MEASURE, _LINEAR, _CURVED, _NEARBY = 4, 0.5, 3, 2, 1.5
_SAME_CLASS = (0.1, 1.0)  # tuned
_NEARBY_KM = 500
_MOST_STEPS, _SETTLED = 10, 0.3
_ROWS_AT_ONCE = 64


@dataclass(frozen=True)
class Process:
    """The first three are the training taxa's features."""

    normal: Floats
    places: Floats
    codes: NDArray[np.intp]
    linear: Floats  # the prior variance of each measure's slope
    same_class: float
    coefficients: Floats

    def scores(self, features: Features) -> Floats:
        normal = features.normal[:, : len(self.linear)].astype(float)
        slopes = self.linear * (self.coefficients @ self.normal)
        return expit(
            _INTERCEPT * self.coefficients.sum()
            + normal @ slopes
            + self._summed(_curved, normal, self.normal)
            + self._summed(_nearby, features.places, self.places)
            + self._summed(_related, features.codes, self.codes) * float(self.same_class)
        )

    def _summed(self, kernel: Kernel, rows: NDArray, training: NDArray) -> Floats:
        """An explanation changes one predictor at a time, so most rows repeat the one before."""
        is_new = np.ones(len(rows), bool)
        is_new[1:] = (rows[1:] != rows[:-1]).any(axis=1)
        batches = np.split(rows[is_new], range(_ROWS_AT_ONCE, is_new.sum(), _ROWS_AT_ONCE))
        sums = np.concatenate([kernel(batch, training) @ self.coefficients for batch in batches])
        return sums[is_new.cumsum() - 1]


def fit_process(
    features: Features, threatened: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[Process, Floats]:
    """Return the process with the least held-out log-loss, and its held-out scores."""
    order = np.lexsort((rng.random(len(threatened)), threatened))
    rows = order[np.linspace(0, len(order) - 1, min(len(order), MOST_TAXA)).round().astype(int)]
    linear = _LINEAR / len(features.of_range) + _EACH_RANGE_MEASURE * features.of_range
    normal = features.normal[rows, : len(linear)].astype(float)
    places, codes = features.places[rows], features.codes[rows]
    alike, related = _curved(normal, normal), _related(codes, codes)
    alike += _INTERCEPT + (normal * linear @ normal.T).astype(np.float32)
    alike += _nearby(places, places)
    candidates, odds = [], np.zeros(len(rows))
    for weight in _SAME_CLASS if related.any() else _SAME_CLASS[:1]:
        odds, coefficients, left_out = _laplace(alike + weight * related, threatened[rows], odds)
        candidates.append((weight, coefficients, left_out))
    weight, coefficients, left_out = min(candidates, key=lambda c: log_loss(threatened[rows], c[2]))
    process = Process(normal, places, codes, linear, weight, coefficients)
    held_out = process.scores(features) if len(rows) < len(order) else np.empty(len(order))
    held_out[rows] = left_out
    return process, held_out


def _laplace(
    kernel: NDArray, threatened: NDArray[np.bool_], odds: Floats
) -> tuple[Floats, Floats, Floats]:
    """Climb from `odds` to the mode. Return it, its coefficients and the leave-one-out scores."""
    for _ in range(_MOST_STEPS):
        chance = expit(odds).clip(1e-4, 1 - 1e-4)
        noise = 1 / (chance * (1 - chance))
        targets = odds + (threatened - chance) * noise
        noisy = kernel.copy()
        noisy.flat[:: len(noisy) + 1] += noise
        factor = cho_factor(noisy.T, overwrite_a=True, check_finite=False)
        coefficients = cho_solve(factor, targets.astype(np.float32), check_finite=False)
        before, odds = odds, targets - noise * coefficients
        if np.abs(odds - before).max() < _SETTLED:
            break
    inverse = lapack.spotri(factor[0], overwrite_c=True)[0]
    return odds, coefficients.astype(float), expit(targets - coefficients / inverse.diagonal())


def _curved(some: Floats, others: Floats) -> NDArray[np.float32]:
    return _CURVED * np.exp(_squared_distances(some, others) / (-2 * some.shape[1]))


def _nearby(some: Floats, others: Floats) -> NDArray[np.float32]:
    if not others.size:
        return np.zeros((len(some), len(others)), np.float32)
    chords = np.sqrt(_squared_distances(some, others))
    return np.asarray(_NEARBY * np.exp(chords * (-EARTH_RADIUS_KM / _NEARBY_KM)), np.float32)


def _related(some: NDArray[np.intp], others: NDArray[np.intp]) -> NDArray[np.float32]:
    """Count the classes that each pair shares. Two unknown classes are not the same class."""
    shared = np.zeros((len(some), len(others)), np.float32)
    for own, theirs in zip(some.T, others.T, strict=True):
        shared += np.where(own < 0, -2, own)[:, None] == theirs
    return shared


def _squared_distances(some: Floats, others: Floats) -> NDArray[np.float32]:
    """The sums nearly cancel, so only what is left of them may lose precision."""
    squares = -2 * some @ others.T
    squares += (some**2).sum(axis=1)[:, None]
    squares += (others**2).sum(axis=1)
    return np.abs(squares.astype(np.float32))
