"""An ensemble of small models: one for every pair of layers, weighted by Somers' D."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError
from fieldfare.learners.base import Learner, Sample
from fieldfare.learners.binning import find_edges
from fieldfare.learners.pair_model import SIDE, PairModel, table_bins

_INNER_FOLDS = 5
# A technique with no useful pair still has a weight, so that a mean always exists.
_LEAST_SKILL = 1e-6


@dataclass(frozen=True)
class PairScore:
    columns: tuple[int, int]
    somers_d: float | None  # None if the fit failed
    weight: float

    def named(self, layers: Sequence[str]) -> dict[str, Any]:
        names = [layers[column] for column in self.columns]
        return {"layers": names, "somers_d": self.somers_d, "weight": self.weight}


@dataclass(frozen=True)
class PairData:
    """What a technique fits on. The presences are among the background too."""

    sample: Sample
    pairs: NDArray[np.int64]
    bins: NDArray[np.uint8]  # (layers, the sample's rows)
    presences: NDArray[np.intp]
    background: NDArray[np.intp]
    counts: NDArray[np.float64]  # of the background, in each cell of each pair's table


class SmallModels(Learner):
    """Weights come from folds of the training presences, so a held-out row never chooses one.

    After `fit`, `pairs_` holds each pair's score, and `skill_` their weighted mean. If no pair
    beats chance, the prediction is 0.5 everywhere.
    """

    def _fit(self, sample: Sample) -> PairModel:
        edges = find_edges(sample.layers, sample.categorical, sample.presence, SIDE)
        bins = table_bins(sample.layers, edges, sample.categorical)
        pairs = np.array(list(combinations(range(len(bins)), 2)) or [(0, 0)])
        presences = np.flatnonzero(sample.presence)
        if presences.size < 2:
            raise CannotModelError("Weighting the pairs needs at least two presences.")
        # A held-out presence's own cell must leave the background with it.
        others = np.flatnonzero(~np.isin(sample.fingerprints, sample.fingerprints[presences]))
        other_counts = _count(pairs, bins[:, others])

        def data(training: NDArray[np.intp]) -> PairData:
            counts = other_counts + _count(pairs, bins[:, training])
            return PairData(sample, pairs, bins, training, np.append(others, training), counts)

        somers_d, folds = np.zeros(len(pairs)), min(_INNER_FOLDS, presences.size)
        for fold in range(folds):
            held_out = presences[fold::folds]
            tables = self._fit_pairs(data(np.setdiff1d(presences, held_out)), final=False)
            somers_d += _concordance(pairs, tables, bins[:, held_out], other_counts)
        somers_d /= presences.size * max(others.size, 1)

        tables = self._fit_pairs(data(presences), final=True)
        somers_d[~np.isfinite(tables).all(axis=(1, 2))] = np.nan
        useful = somers_d > 0
        weights = np.where(useful, somers_d, 0) / (somers_d[useful].sum() or 1)
        self.skill_ = max(float(weights[useful] @ somers_d[useful]), _LEAST_SKILL)
        self.pairs_ = [
            PairScore((first, second), None if np.isnan(d) else float(d), float(weight))
            for (first, second), d, weight in zip(pairs.tolist(), somers_d, weights, strict=True)
        ]
        if not useful.any():
            flat = np.full((1, SIDE, SIDE), 0.5, dtype=np.float32)
            return PairModel(pairs[:1], flat, edges, sample.categorical)
        weighted = (tables[useful] * weights[useful, None, None]).astype(np.float32)
        return PairModel(pairs[useful], weighted, edges, sample.categorical)

    @abstractmethod
    def _fit_pairs(self, data: PairData, *, final: bool) -> NDArray[np.float64]:
        """Return each pair's table of suitability, which is NaN if its fit failed."""


def _count(pairs: NDArray[np.int64], bins: NDArray[np.uint8]) -> NDArray[np.float64]:
    counts = np.zeros((len(pairs), SIDE, SIDE))
    _add_counts(pairs, np.ascontiguousarray(bins), counts)
    return counts


@njit(cache=True, nogil=True)
def _add_counts(pairs: NDArray, bins: NDArray, counts: NDArray) -> None:
    for pair in range(len(pairs)):
        rows, columns = bins[pairs[pair, 0]], bins[pairs[pair, 1]]
        for point in range(rows.size):
            counts[pair, rows[point], columns[point]] += 1


def _concordance(
    pairs: NDArray[np.int64], tables: NDArray, bins: NDArray[np.uint8], counts: NDArray
) -> NDArray[np.float64]:
    """Count the background that the points outscore, less that which outscores them."""
    total = np.zeros(len(pairs))
    for point in bins.T:
        scores = tables[np.arange(len(pairs)), point[pairs[:, 0]], point[pairs[:, 1]]]
        total += np.einsum("pij,pij->p", np.sign(scores[:, None, None] - tables), counts)
    return total
