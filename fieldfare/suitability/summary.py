"""What training found, as plain values for JSON."""

from dataclasses import asdict
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fieldfare.metrics import auc, max_tss_cut
from fieldfare.suitability.ensemble import Ensemble
from fieldfare.suitability.predictions import Predictions
from fieldfare.suitability.rule import Rule, VotesRule
from fieldfare.suitability.screen import ScreenedLayer
from fieldfare.suitability.selection import Decision
from fieldfare.suitability.settings import FULL_ENSEMBLE_CELLS, Settings
from fieldfare.suitability.thresholds import choose_cut
from fieldfare.suitability.training_rows import TrainingRows

_WEAK_AUC = 0.6


def layer_summary(layer: ScreenedLayer, ensemble: Ensemble) -> dict[str, Any]:
    if not layer.kept and layer.name in ensemble.layers:
        return asdict(layer) | {"reason": f"{layer.reason} Only the shared network uses it."}
    return asdict(layer)


def scores_summary(
    presence: NDArray[np.bool_], predictions: Predictions, name: str
) -> dict[str, Any]:
    kinds = {"train": predictions.training, "cv": predictions.random}
    summary = {}
    for prefix, by_name in (kinds | {"spatial": predictions.spatial}).items():
        scores = by_name.get(name)
        summary[f"{prefix}_auc"] = None if scores is None else auc(presence, scores)
        summary[f"{prefix}_tss"] = None if scores is None else max_tss_cut(presence, scores).tss
    return summary


def member_summary(
    decision: Decision,
    ensemble: Ensemble,
    predictions: Predictions,
    rows: TrainingRows,
    settings: Settings,
) -> dict[str, Any]:
    trial = decision.trial
    cut = choose_cut(rows.presence, trial.held_out.scores, settings.threshold) if trial else None
    return {
        "name": decision.name,
        "label": decision.label,
        "kept": decision.kept,
        "note": decision.note,
        "weight": next((m.weight for m in ensemble.members if m.name == decision.name), 0.0),
        "parameters": trial.fit.parameters if trial else None,
        "pairs": list(trial.fit.pairs) if trial else [],
        "threshold": cut.threshold if cut else None,
        "cv_sensitivity": cut.sensitivity if cut else None,
        **scores_summary(rows.presence, predictions, decision.name),
    }


def training_notes(rule: Rule, members: int, cv_auc: float, presences: int) -> list[str]:
    notes = []
    if isinstance(rule, VotesRule) and rule.votes > members:
        notes.append(
            f"The rule asks for {rule.votes} votes, but the ensemble kept {members} of its "
            "members. A cell is suitable where all of those agree."
        )
    if cv_auc < _WEAK_AUC:
        notes.append(
            f"The cross-validated AUC is {cv_auc:.2f}: these layers barely tell the presences "
            "from the background."
        )
    if presences < FULL_ENSEMBLE_CELLS:
        notes.append(
            f"With only {presences} presence cells, this is an ensemble of small models, each on "
            "two layers. Its scores and thresholds rest on those few cells."
        )
    return notes
