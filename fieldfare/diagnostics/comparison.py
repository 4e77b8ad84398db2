"""One learner on each layer alone and on chosen sets, all on the same rows and folds."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.special import logsumexp

from fieldfare.diagnostics.stored import StoredModel
from fieldfare.errors import CannotModelError, InputError
from fieldfare.learners.model import Model
from fieldfare.learners.term_model import TermModel
from fieldfare.metrics import auc, kappa, max_tss_cut
from fieldfare.progress import Progress, silent
from fieldfare.suitability.single_model import LEARNERS, fit_single_model
from fieldfare.suitability.training_rows import TrainingRows

MAX_SETS = 50
# Each figure's label, and the decimals that it deserves.
FIGURES = {
    "training_auc": ("Training AUC", 3),
    "test_auc": ("Test AUC", 3),
    "tss": ("Test TSS", 3),
    "kappa": ("Test kappa", 3),
    "aic": ("Training AICc", 1),
    "delta_aic": ("ΔAICc", 1),
}
_LATEST = "comparison.json"


def compare_layers(
    model: StoredModel,
    sets: Sequence[Sequence[str]] = (),
    *,
    learner: str = "maxent",
    spatial: bool = False,
    progress: Progress = silent,
) -> dict[str, Any]:
    """Return `learner`, `folds`, `sets` and `rows`, and put the table on the model's card.

    Each row has `layers`, the FIGURES, and a `note` that says why it could not be fitted.
    """
    chosen = checked_sets(model, sets, learner)
    every = list(dict.fromkeys([*((name,) for name in model.rows.names), *chosen]))
    rows = []
    for done, layers in enumerate(every):
        progress(done / len(every), f"Fitting {' + '.join(layers)}")
        key = hashlib.sha256(json.dumps([learner, spatial, layers]).encode()).hexdigest()
        rows.append(model.result(f"fit-{key}", partial(_row, model, layers, learner, spatial)))
    best = min((row["aic"] for row in rows if row["aic"] is not None), default=0)
    for row in rows:
        row["delta_aic"] = None if row["aic"] is None else row["aic"] - best
    folds = "spatial" if spatial else "random"
    comparison = {"learner": learner, "folds": folds, "sets": chosen, "rows": rows}
    model.save(_LATEST, json.dumps(comparison).encode())
    return comparison


def latest_comparison(model: StoredModel) -> dict[str, Any] | None:
    return json.loads(model.saved(_LATEST) or "null")


def checked_sets(
    model: StoredModel, sets: Sequence[Sequence[str]], learner: str
) -> list[tuple[str, ...]]:
    """Return the distinct sets, or refuse the request before anything is fitted."""
    if learner not in LEARNERS:
        raise InputError(f"The learner {learner!r} is not one of {', '.join(LEARNERS)}.")
    distinct = list(dict.fromkeys(tuple(sorted(set(layers))) for layers in sets if layers))
    if len(distinct) > MAX_SETS:
        raise InputError(f"A comparison takes at most {MAX_SETS} sets of layers.")
    model.rows.require_layers(sorted({name for layers in distinct for name in layers}), "compare")
    return distinct


def aicc(model: Model, rows: TrainingRows) -> float | None:
    """Return AICc, with the model's odds scaled to sum to 1 over the rows' distinct cells.

    Trees have no count of parameters, and a model with as many as it has presences has no AICc.
    """
    if not isinstance(model, TermModel):
        return None
    terms, presences = np.count_nonzero(model.coefficients), rows.presence.sum()
    if terms >= presences - 1:
        return None
    layers = np.ascontiguousarray(rows.values.T)
    log_odds = replace(model, link="identity").predict(layers).astype(np.float64)
    distinct = np.unique(rows.cells, return_index=True)[1]
    likelihood = (log_odds[rows.presence] - logsumexp(log_odds[distinct])).sum()
    return float(2 * terms - 2 * likelihood + 2 * terms * (terms + 1) / (presences - terms - 1))


def _row(
    model: StoredModel, layers: tuple[str, ...], learner: str, spatial: bool
) -> dict[str, Any]:
    rows = model.rows.with_layers(layers)
    row = {"layers": layers, "note": "", **dict.fromkeys(FIGURES)}
    if not np.ptp(rows.values, axis=0).any():
        return row | {"note": "It has one value in all training cells."}
    try:
        fit = fit_single_model(rows, learner, layers, model.settings, spatial=spatial)
    except CannotModelError as error:
        return row | {"note": str(error)}
    suitable = fit.held_out >= max_tss_cut(rows.presence, fit.training).threshold
    return row | {
        "training_auc": auc(rows.presence, fit.training),
        "test_auc": auc(rows.presence, fit.held_out),
        "tss": float(suitable[rows.presence].mean() - suitable[~rows.presence].mean()),
        "kappa": kappa(rows.presence, suitable),
        "aic": aicc(fit.model, rows),
    }
