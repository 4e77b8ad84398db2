"""Chooses a member's threshold on its held-out predictions."""

import numpy as np
from numpy.typing import NDArray

from fieldfare.metrics import Cut, max_tss_cut, threshold_for_sensitivity
from fieldfare.suitability.rule import parse_threshold


def choose_cut(presence: NDArray[np.bool_], scores: NDArray[np.float32], method: str) -> Cut:
    """`method` is a value of `Settings.threshold`."""
    choice = parse_threshold(method)
    if choice == "max_tss":
        return max_tss_cut(presence, scores)
    presences, background = np.sort(scores[presence]), np.sort(scores[~presence])
    if isinstance(choice, float):
        candidates = np.array([threshold_for_sensitivity(presences, choice)])
    else:
        candidates = np.unique(scores)
    sensitivity = 1 - np.searchsorted(presences, candidates) / presences.size
    specificity = np.searchsorted(background, candidates) / background.size
    best = np.argmin(np.abs(sensitivity - specificity))
    return Cut(float(candidates[best]), float(sensitivity[best]), float(specificity[best]))
