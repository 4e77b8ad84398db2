"""Of two correlated layers, keeps the one that better explains the presences."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kendalltau, rankdata

from fieldfare.learners.base import Sample
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.logistic import Design, fit_logistic
from fieldfare.suitability.settings import Settings
from fieldfare.suitability.training_rows import TrainingRows

_KENDALL_ROWS = 2000
_RIDGE = 1e-4
_TOLERANCE = 1e-3


@dataclass(frozen=True)
class ScreenedLayer:
    name: str
    categorical: bool
    kept: bool
    reason: str
    deviance_explained: float  # percent


class Screen:
    """Correlations owe nothing to the labels, so all folds share them. Deviance is each fold's."""

    def __init__(self, rows: TrainingRows, settings: Settings) -> None:
        rows.require_layers(settings.pinned, "pin")
        rows.require_layers(settings.left_out, "leave out")
        self.settings = settings
        self.correlations = correlation_matrix(rows)

    def kept(self, rows: TrainingRows) -> tuple[str, ...]:
        """Return the layers that these rows choose, in alphabetical order."""
        if not rows.has_both_classes:
            return rows.names
        # A layer with no rival stays whatever it explains.
        has_rival = (self.correlations > self.settings.correlation_limit).sum(axis=1) > 1
        return tuple(sorted(layer.name for layer in self._decide(rows, has_rival) if layer.kept))

    def decisions(self, rows: TrainingRows) -> list[ScreenedLayer]:
        """Return a decision for each layer, in the order of `rows.names`."""
        return self._decide(rows, np.ones(len(rows.names), dtype=bool))

    def _decide(self, rows: TrainingRows, to_rank: NDArray[np.bool_]) -> list[ScreenedLayer]:
        names, pinned, left_out = rows.names, self.settings.pinned, self.settings.left_out
        sample = Sample.of(rows.values, rows.presence, rows.categorical_columns)
        varying = [*sample.continuous_layers, *sample.categorical_layers]
        with single_threaded_blas():
            explained = {j: _deviance_explained(sample, j) if to_rank[j] else 0 for j in varying}
        reasons = [left_out.get(name, "It has one value in all training cells.") for name in names]
        kept: list[int] = []
        for j in sorted(varying, key=lambda j: (names[j] not in pinned, -explained[j], names[j])):
            if names[j] in left_out:
                continue
            strengths = np.nan_to_num(self.correlations[j])
            strength, rival = max(((strengths[k], k) for k in kept), default=(0, j))
            if names[j] in pinned or strength <= self.settings.correlation_limit:
                kept.append(j)
                reasons[j] = "It is pinned." if names[j] in pinned else ""
            else:
                why = "is pinned" if names[rival] in pinned else "explains more deviance"
                reasons[j] = f"Its correlation with {names[rival]}, which {why}, is {strength:.2f}."
        return [
            ScreenedLayer(
                name, bool(rows.categorical[j]), j in kept, reasons[j], explained.get(j, 0.0)
            )
            for j, name in enumerate(names)
        ]


def correlation_matrix(rows: TrainingRows) -> NDArray[np.float64]:
    """Return the largest of |Pearson|, |Spearman| and |Kendall| for every two layers.

    It is NaN for a constant layer, and for a categorical one, whose codes have no order.
    """
    sample = Sample.of(rows.values, rows.presence, rows.categorical_columns)
    continuous = sample.continuous_layers
    matrix = np.full((len(rows.names),) * 2, np.nan)
    if not continuous.size:
        return matrix
    layers = sample.layers[continuous]
    with single_threaded_blas():
        both = [np.atleast_2d(np.corrcoef(values)) for values in (layers, rankdata(layers, axis=1))]
    found = np.abs(both).max(axis=0)
    # A Sample's order is as good as random within each class.
    thinned = layers[:, :: math.ceil(layers.shape[1] / _KENDALL_ROWS)]
    for j, k in combinations(np.flatnonzero(np.ptp(thinned, axis=1)), 2):
        tau = kendalltau(thinned[j], thinned[k]).statistic
        found[j, k] = found[k, j] = max(found[j, k], abs(tau))
    matrix[np.ix_(continuous, continuous)] = found
    return matrix


def _deviance_explained(sample: Sample, layer: int) -> float:
    """Return the percentage explained by this layer alone: by its classes, or a smooth curve."""
    values, weights = sample.layers[layer].astype(np.float64), sample.weights()
    if sample.categorical[layer]:
        basis = (values == sample.classes(layer)[1:, None]).astype(np.float64)
    else:
        basis = _natural_spline(values)
    fit = fit_logistic(
        Design.of(basis).matrix, sample.presence, weights, ridge=_RIDGE, tolerance=_TOLERANCE
    )
    null_deviance = 2 * math.log(2) * float(weights.sum())
    return max(0.0, 100 * (1 - fit.deviance / null_deviance))


def _natural_spline(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a cubic spline with two degrees of freedom, or a line if there are two values."""
    unit = (values - values.min()) / np.ptp(values)
    inner = unit[(unit > 0) & (unit < 1)]
    if inner.size == 0:
        return unit[None]
    knot = np.median(inner)
    return np.array([unit, unit**3 - np.maximum(unit - knot, 0) ** 3 / (1 - knot)])
