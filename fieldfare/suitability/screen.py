"""Of two correlated layers, keeps the one that better explains the presences."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.stats import kendalltau, rankdata

from fieldfare.errors import InputError
from fieldfare.learners.base import Sample
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.learners.logistic import Design, fit_logistic
from fieldfare.suitability.training_rows import TrainingRows

_KENDALL_ROWS = 2000
_RIDGE = 1e-4


@dataclass(frozen=True)
class ScreenedLayer:
    name: str
    categorical: bool
    kept: bool
    reason: str
    deviance_explained: float  # percent


def screen_layers(
    rows: TrainingRows, *, limit: float, pinned: tuple[str, ...] = ()
) -> list[ScreenedLayer]:
    """Return a decision for each layer, in the order of `rows.names`.

    Class codes have no order, so a categorical layer is correlated with nothing.
    """
    if unknown := [name for name in pinned if name not in rows.names]:
        raise InputError(
            f"Cannot pin {', '.join(unknown)}. The layers are {', '.join(rows.names)}."
        )
    sample = Sample.of(rows.values, rows.presence, rows.categorical_columns)
    varying = [*sample.continuous_layers, *sample.categorical_layers]
    decisions = dict.fromkeys(
        range(len(rows.names)), (False, "It has one value in all training cells.")
    )
    with single_threaded_blas():
        explained = {j: _deviance_explained(sample, j) for j in varying}
        correlations = _Correlations(sample.layers)
        kept: list[int] = []
        for j in sorted(
            varying, key=lambda j: (rows.names[j] not in pinned, -explained[j], rows.names[j])
        ):
            rivals = [] if rows.categorical[j] else [k for k in kept if not rows.categorical[k]]
            strength, rival = max(((correlations.between(j, k), k) for k in rivals), default=(0, j))
            if rows.names[j] in pinned or strength <= limit:
                kept.append(j)
                decisions[j] = (True, "It is pinned." if rows.names[j] in pinned else "")
            else:
                why = "is pinned" if rows.names[rival] in pinned else "explains more deviance"
                reason = (
                    f"Its correlation with {rows.names[rival]}, which {why}, is {strength:.2f}."
                )
                decisions[j] = (False, reason)
    return [
        ScreenedLayer(name, bool(rows.categorical[j]), *decisions[j], explained.get(j, 0.0))
        for j, name in enumerate(rows.names)
    ]


class _Correlations:
    def __init__(self, layers: NDArray[np.float32]) -> None:
        self._layers, self._ranks = layers, rankdata(layers, axis=1)
        # A Sample's order is as good as random within each class.
        self._thinned = layers[:, :: math.ceil(layers.shape[1] / _KENDALL_ROWS)]

    def between(self, first: int, second: int) -> float:
        """Return the largest of |Pearson|, |Spearman| and |Kendall|."""
        pair = [first, second]
        found = [np.corrcoef(rows[pair]).flat[1] for rows in (self._layers, self._ranks)]
        if np.ptp(self._thinned[pair], axis=1).all():
            found.append(kendalltau(*self._thinned[pair]).statistic)
        return float(np.abs(found).max())


def _deviance_explained(sample: Sample, layer: int) -> float:
    """Return the percentage explained by this layer alone: by its classes, or a smooth curve."""
    values, weights = sample.layers[layer].astype(np.float64), sample.weights()
    if sample.categorical[layer]:
        basis = (values == sample.classes(layer)[1:, None]).astype(np.float64)
    else:
        basis = _natural_spline(values)
    fit = fit_logistic(Design.of(basis).matrix, sample.presence, weights, ridge=_RIDGE)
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
