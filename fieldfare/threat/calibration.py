"""From a method's scores to probabilities, and the folds that give held-out scores."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, logit

Floats = NDArray[np.float64]

_NEAREST_TO_CERTAIN = 0.01
# Scores that run against the labels are noise, and are flattened but never turned round.
_LEAST_SLOPE = 0.01


def log_odds(scores: Floats) -> Floats:
    return logit(_NEAREST_TO_CERTAIN + scores * (1 - 2 * _NEAREST_TO_CERTAIN))


def log_loss(threatened: NDArray[np.bool_], scores: Floats) -> float:
    return float(np.logaddexp(0, np.where(threatened, -1, 1) * log_odds(scores)).mean())


def platt_line(threatened: NDArray[np.bool_], scores: Floats) -> tuple[float, float]:
    """Return the intercept and slope that turn held-out log odds into calibrated ones.

    Platt's softened targets keep the line finite where the scores part the classes perfectly.
    """
    hits, odds = threatened.sum(), log_odds(scores)
    targets = np.where(threatened, (hits + 1) / (hits + 2), 1 / (len(scores) - hits + 2))
    design = np.column_stack([np.ones(len(odds)), odds - odds.mean()])
    line = np.zeros(2)
    for _ in range(12):
        fitted = expit(design @ line)
        curvature = design.T * (fitted * (1 - fitted)) @ design + 1e-3 * np.eye(2)
        line += np.linalg.solve(curvature, design.T @ (targets - fitted))
    if line[1] < _LEAST_SLOPE:
        line = np.array([logit(threatened.mean()), _LEAST_SLOPE])
    return float(line[0] - line[1] * odds.mean()), float(line[1])


def stratified_folds(
    threatened: NDArray[np.bool_], folds: int, rng: np.random.Generator
) -> NDArray[np.intp]:
    """Return each taxon's fold, with both classes dealt out evenly."""
    order = np.lexsort((rng.random(len(threatened)), threatened))
    return np.argsort(order) % folds
