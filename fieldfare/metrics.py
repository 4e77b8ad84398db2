"""How well scores tell presences from background. At or above a threshold means suitable."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError


@dataclass(frozen=True)
class Cut:
    """A threshold, and the share of each class that it gets right."""

    threshold: float
    sensitivity: float
    specificity: float

    @property
    def tss(self) -> float:
        return self.sensitivity + self.specificity - 1


def auc(presence: ArrayLike, scores: ArrayLike) -> float:
    """Return the chance that a presence outscores a background point. A tie counts half."""
    presences, background = _sorted_by_class(presence, scores)
    below = np.searchsorted(background, presences, side="left").sum()
    at_or_below = np.searchsorted(background, presences, side="right").sum()
    return float((below + at_or_below) / (2 * presences.size * background.size))


def max_tss_cut(presence: ArrayLike, scores: ArrayLike) -> Cut:
    """Return the score with the highest sensitivity + specificity; the lowest, if several tie."""
    presences, background = _sorted_by_class(presence, scores)
    hits = presences.size - np.searchsorted(presences, presences)
    rejected = np.searchsorted(background, presences)
    # Whole numbers, so that rounding cannot break a tie.
    best = np.argmax(hits * background.size + rejected * presences.size)
    return Cut(
        threshold=float(presences[best]),
        sensitivity=float(hits[best] / presences.size),
        specificity=float(rejected[best] / background.size),
    )


def threshold_for_sensitivity(presence_scores: ArrayLike, sensitivity: float) -> float:
    """Return the highest threshold that keeps at least that share of the presences."""
    descending = np.sort(np.asarray(presence_scores))[::-1]
    # Without the rounding, 0.55 of 100 would be 56.
    needed = math.ceil(round(sensitivity * descending.size, 9))
    return float(descending[max(needed, 1) - 1])


def _sorted_by_class(presence: ArrayLike, scores: ArrayLike) -> tuple[NDArray, NDArray]:
    is_presence, values = np.asarray(presence, dtype=bool), np.asarray(scores)
    if is_presence.all() or not is_presence.any():
        raise InputError("Scoring needs both presences and background points.")
    if np.isnan(values).any():
        raise InputError("Scoring needs a score for every point, but some are missing.")
    return np.sort(values[is_presence]), np.sort(values[~is_presence])
