"""How well scores tell presences from background. At or above a threshold means suitable."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fieldfare.errors import InputError

_BOYCE_WINDOWS = 101
_BOYCE_WIDTH = 0.1  # of the range of the scores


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


def kappa(presence: ArrayLike, suitable: ArrayLike) -> float:
    """Return Cohen's kappa. It treats background as absence, so it falls as background grows."""
    presences, background = _sorted_by_class(presence, np.asarray(suitable, dtype=bool))
    total = presences.size + background.size
    agreed = (presences.sum() + background.size - background.sum()) / total
    observed, predicted = presences.size / total, (presences.sum() + background.sum()) / total
    by_chance = observed * predicted + (1 - observed) * (1 - predicted)
    return float((agreed - by_chance) / (1 - by_chance))


def rates_by_threshold(presence: ArrayLike, scores: ArrayLike) -> tuple[NDArray, NDArray, NDArray]:
    """Return each distinct score, ascending, and the shares of the two classes that reach it."""
    presences, background = _sorted_by_class(presence, scores)
    thresholds = np.union1d(presences, background)
    hits, alarms = (1 - np.searchsorted(c, thresholds) / c.size for c in (presences, background))
    return thresholds, hits, alarms


def precision_recall_auc(presence: ArrayLike, scores: ArrayLike) -> float:
    """Return the average precision. Chance gives the share of the points that are presences."""
    _, recall, alarms = rates_by_threshold(presence, scores)
    share = np.mean(np.asarray(presence, dtype=bool))
    precision = recall * share / (recall * share + alarms * (1 - share))
    return float(-np.diff(recall, append=0) @ precision)


def boyce_index(presence_scores: ArrayLike, landscape_scores: ArrayLike) -> float | None:
    """Return the continuous Boyce index, from −1 to 1: do presences thicken as the score rises?

    It is Spearman's correlation between a window's position and its share of the presences over
    its share of the landscape. None means that those ratios do not vary, or that there are none.
    """
    from scipy.stats import spearmanr

    presences, landscape = (
        np.sort(np.asarray(scores, dtype=np.float64), axis=None)
        for scores in (presence_scores, landscape_scores)
    )
    if not presences.size or not landscape.size:
        return None
    _require_scores(np.concatenate([presences, landscape]))
    low, high = min(presences[0], landscape[0]), max(presences[-1], landscape[-1])
    width = _BOYCE_WIDTH * (high - low)
    starts = np.linspace(low, high - width, _BOYCE_WINDOWS)
    ends = np.linspace(low + width, high, _BOYCE_WINDOWS)
    found, expected = (
        np.searchsorted(scores, ends, side="right") - np.searchsorted(scores, starts)
        for scores in (presences, landscape)
    )
    # A window with presences and no landscape has an infinite ratio, which ranks highest.
    occupied = (found > 0) | (expected > 0)
    with np.errstate(divide="ignore"):
        ratios = found[occupied] / expected[occupied]
    if np.unique(ratios).size < 2:
        return None
    return float(spearmanr(ratios, starts[occupied]).statistic)


def _require_scores(values: NDArray) -> None:
    if np.isnan(values).any():
        raise InputError("Scoring needs a score for every point, but some are missing.")


def _sorted_by_class(presence: ArrayLike, scores: ArrayLike) -> tuple[NDArray, NDArray]:
    is_presence, values = np.asarray(presence, dtype=bool), np.asarray(scores)
    if is_presence.all() or not is_presence.any():
        raise InputError("Scoring needs both presences and background points.")
    _require_scores(values)
    return np.sort(values[is_presence]), np.sort(values[~is_presence])
