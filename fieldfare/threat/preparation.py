"""What is learnt from the training taxa before any method sees them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import ndtri

from fieldfare.cleaning.sphere import directions
from fieldfare.threat.calibration import Floats
from fieldfare.threat.columns import AOO, EOO, LATITUDE, LOCATIONS, LONGITUDE, RECORDS, Columns

_RATIOS = ((RECORDS, LOCATIONS), (AOO, EOO))
_SIZES = (EOO, AOO, LOCATIONS, RECORDS, "places", "subpopulations")
_LEVELS = (np.arange(32) + 0.5) / 32
# A class's rate is drawn towards the average as if it had this many more average taxa.
_PRIOR_TAXA = 4
_CROSS_FOLDS = 5


@dataclass(frozen=True)
class Features:
    """The measures come first, then their ratios, then each class column's rate of threat."""

    values: NDArray[np.float32]
    normal: NDArray[np.float32]  # the same as normal scores, which no outlier or unit can sway
    of_range: NDArray[np.bool_]  # for each measure and ratio: does it tell a range's size?
    codes: NDArray[np.intp]  # each class column's class, or -1
    places: Floats  # the centroids as unit vectors, with no columns if they are unknown


@dataclass(frozen=True)
class Preparation:
    medians: Floats  # which stand in for missing measures
    ratios: NDArray[np.int64]  # pairs of columns
    centroid: NDArray[np.int64]  # the columns of longitude and latitude, or -1
    of_range: NDArray[np.bool_]
    rates: Floats  # (class columns, classes), and a last zero for an unknown class
    quantiles: Floats  # (features, levels)

    def features(self, matrix: Floats, rates: Floats | None = None) -> Features:
        codes = _codes(matrix[:, len(self.medians) :])
        rates = self.rates[np.arange(len(self.rates)), codes] if rates is None else rates
        values = np.hstack([_measures(matrix, self.medians, self.ratios), rates])
        # With a latitude alone, all taxa are put on one meridian.
        centroids = np.where(self.centroid < 0, 0, values[:, self.centroid])
        places = directions(centroids) if (self.centroid >= 0).any() else values[:, :0]
        normal = _normal_scores(values, self.quantiles)
        return Features(values.astype(np.float32, "C"), normal, self.of_range, codes, places)


def prepare(
    columns: Columns, matrix: Floats, threatened: NDArray[np.bool_], rng: np.random.Generator
) -> tuple[Preparation, Features]:
    """Also return the training taxa's features, whose rates never rest on their own labels."""
    at = {name: position for position, name in enumerate(columns.measures)}
    medians = pd.DataFrame(matrix[:, : len(at)]).median().fillna(0).to_numpy()
    pairs = [(at[a], at[b]) for a, b in _RATIOS if a in at and b in at]
    ratios = np.array(pairs, np.int64).reshape(-1, 2)

    excess = threatened - threatened.mean()
    codes, width = _codes(matrix[:, len(at) :]), max(map(len, columns.classes.values()), default=0)
    own_rates, fold = np.zeros(codes.shape), rng.permutation(len(matrix)) % _CROSS_FOLDS
    for k in range(_CROSS_FOLDS):
        rates = _rates(codes[fold != k], excess[fold != k], width)
        own_rates[fold == k] = rates[np.arange(len(rates)), codes[fold == k]]
    values = np.hstack([_measures(matrix, medians, ratios), own_rates])
    preparation = Preparation(
        medians,
        ratios,
        np.array([at.get(name, -1) for name in (LONGITUDE, LATITUDE)], np.int64),
        np.array([name in _SIZES for name in at] + [True] * len(ratios)),
        _rates(codes, excess, width),
        np.quantile(values, _LEVELS, axis=0, method="inverted_cdf").T,
    )
    return preparation, preparation.features(matrix, own_rates)


def _measures(matrix: Floats, medians: Floats, ratios: NDArray[np.int64]) -> Floats:
    given = matrix[:, : len(medians)]
    filled = np.where(np.isnan(given), medians, given)
    return np.hstack([filled, filled[:, ratios[:, 0]] / np.maximum(filled[:, ratios[:, 1]], 1)])


def _codes(classes: Floats) -> NDArray[np.intp]:
    return np.nan_to_num(classes, nan=-1).astype(np.intp)


def _rates(codes: NDArray[np.intp], excess: Floats, width: int) -> Floats:
    rates = np.zeros((codes.shape[1], width + 1))
    for row, column in zip(rates, codes.T, strict=True):
        known = column >= 0
        sums = np.bincount(column[known], excess[known], width)
        row[:-1] = sums / (np.bincount(column[known], minlength=width) + _PRIOR_TAXA)
    return rates


def _normal_scores(values: Floats, quantiles: Floats) -> NDArray[np.float32]:
    normal = np.empty(values.shape, np.float32)
    for column, knots in enumerate(quantiles):
        # Tied values share the mean of their scores.
        distinct, tie = np.unique(knots, return_inverse=True)
        scores = np.bincount(tie, ndtri(_LEVELS)) / np.bincount(tie)
        normal[:, column] = np.interp(values[:, column], distinct, scores)
    return normal
