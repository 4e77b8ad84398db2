"""What each layer does in a model: how much it matters, and which values it favours."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldfare.diagnostics.stored import StoredModel
from fieldfare.metrics import auc
from fieldfare.suitability.ensemble import Ensemble, mean_suitability
from fieldfare.suitability.predictions import ENSEMBLE, Scores

SHUFFLES = 5
PRESENCES_SHUFFLED, BACKGROUND_SHUFFLED = 1000, 2000
_CURVE_POINTS = 100
# For each member and the ensemble, each layer's percentage. None if no layer matters to it.
Importance = dict[str, dict[str, float | None]]


def permutation_importance(model: StoredModel) -> Importance:
    """Return each layer's share of the AUC that shuffling loses on the training rows.

    A few presences give an AUC too coarse for that, so small models lose correlation with their
    unshuffled predictions instead, as in biomod2.
    """
    return model.result("importance", lambda: _importance(model))


def has_importance(model: StoredModel) -> bool:
    return model.saved("importance.json") is not None


def response_curves(model: StoredModel) -> dict[str, dict[str, Any]]:
    """Return `categorical`, `values` and each model's `suitability` at them, for each layer.

    One layer sweeps its training range. The others stay at their mean, or commonest class, among
    the presences: at the background's mean, a specialist's curves would all lie flat at zero.
    """
    return model.result("responses", lambda: _responses(model))


def _importance(model: StoredModel) -> Importance:
    rows, rng = model.rows.with_layers(model.ensemble.layers), np.random.default_rng(0)
    limits = (rows.presence, PRESENCES_SHUFFLED), (~rows.presence, BACKGROUND_SHUFFLED)
    rows = rows.take(np.hstack([rng.permutation(np.flatnonzero(of))[:n] for of, n in limits]))
    orders = [rng.permutation(len(rows.values)) for _ in range(SHUFFLES)]

    whole = _predict(model.ensemble, rows.values)

    def skill(name: str, scores: NDArray[np.float32]) -> float:
        if not model.is_small:
            return auc(rows.presence, scores)
        varies = np.ptp(scores) > 0 and np.ptp(whole[name]) > 0
        return float(np.corrcoef(scores, whole[name])[0, 1]) if varies else 0.0

    def skills(by_name: Scores) -> NDArray[np.float64]:
        return np.array([skill(name, scores) for name, scores in by_name.items()])

    unshuffled, lost = skills(whole), np.zeros((len(rows.names), len(whole)))
    for column in range(len(rows.names)):
        shuffled = rows.values.copy()
        for order in orders:
            shuffled[:, column] = rows.values[order, column]
            lost[column] += unshuffled - skills(_predict(model.ensemble, shuffled))
    return {
        name: {
            layer: float(100 * loss / losses.sum()) if losses.any() else None
            for layer, loss in zip(rows.names, losses, strict=True)
        }
        for name, losses in zip(whole, lost.clip(min=0).T, strict=True)
    }


def _responses(model: StoredModel) -> dict[str, dict[str, Any]]:
    rows = model.rows.with_layers(model.ensemble.layers)
    at_presences = rows.values[rows.presence]
    typical = at_presences.mean(axis=0, dtype=np.float64)
    for column in rows.categorical_columns:
        classes, counts = np.unique(at_presences[:, column], return_counts=True)
        typical[column] = classes[counts.argmax()]
    curves = {}
    for column, layer in enumerate(rows.names):
        seen, categorical = rows.values[:, column], bool(rows.categorical[column])
        sweep = np.unique(seen) if categorical else np.linspace(min(seen), max(seen), _CURVE_POINTS)
        values = np.tile(typical, (sweep.size, 1))
        values[:, column] = sweep
        scores = {name: s.tolist() for name, s in _predict(model.ensemble, values).items()}
        curves[layer] = {
            "categorical": categorical,
            "values": sweep.tolist(),
            "suitability": scores,
        }
    return curves


def _predict(ensemble: Ensemble, values: NDArray) -> Scores:
    scores, weights = ensemble.predict_members(values), [m.weight for m in ensemble.members]
    return scores | {ENSEMBLE: mean_suitability(list(scores.values()), weights)}
