"""Whether a score of 0.8 comes true 80% of the time, if presences and background weigh the same."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.logistic import fit_logistic

_BINS = 10
_NEAREST_TO_CERTAIN = 1e-4
_RIDGE = 1e-10


def calibration_line(presence: NDArray[np.bool_], scores: NDArray) -> tuple[float, float] | None:
    """Return the intercept and slope of a logistic fit on the scores' log odds: ideally 0 and 1.

    None means that the two classes' scores do not overlap, so that no line fits best.
    """
    log_odds = logit(scores.astype(np.float64).clip(_NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN))
    found, background = log_odds[presence], log_odds[~presence]
    if found.min() >= background.max() or found.max() <= background.min():
        return None
    design = np.vstack([np.ones(log_odds.size), log_odds])
    weights = np.where(presence, 1.0, found.size / background.size)
    with single_threaded_blas():
        intercept, slope = fit_logistic(design, presence, weights, ridge=_RIDGE).coefficients
    return float(intercept), float(slope)


def calibration_curve(presence: NDArray[np.bool_], scores: NDArray) -> tuple[NDArray, NDArray]:
    """Return the mean score and the share of presences in each tenth of 0–1 that holds a row."""
    weights = np.where(presence, 1 / presence.sum(), 1 / (~presence).sum())
    bins = np.minimum((scores * _BINS).astype(int), _BINS - 1)
    total, scored, found = (np.bincount(bins, weights * by) for by in (1, scores, presence))
    filled = total > 0
    return scored[filled] / total[filled], found[filled] / total[filled]
