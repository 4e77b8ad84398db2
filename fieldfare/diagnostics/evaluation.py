"""Every measure of each member and the ensemble, on training and on both kinds of held-out data."""

import numpy as np
from numpy.typing import NDArray

from fieldfare.diagnostics.calibration import calibration_line
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.metrics import auc, boyce_index, kappa, precision_recall_auc
from fieldfare.suitability.ensemble import combine
from fieldfare.suitability.predictions import ENSEMBLE, KINDS, Scores

DATA = dict(zip(KINDS, ("Training", "Random folds", "Spatial blocks"), strict=True))
MEASURES = {
    "auc": "AUC",
    "tss": "TSS",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "kappa": "Kappa",
    "omission": "Omission",
    "commission": "Commission",
    "pr_auc": "Precision-recall AUC",
    "boyce": "Boyce index",
    "calibration_intercept": "Calibration intercept",
    "calibration_slope": "Calibration slope",
}
Measures = dict[str, float | None]


def evaluate(model: StoredModel) -> dict[str, dict[str, Measures]]:
    """Return `[model name][kind of data][measure]`. An undefined figure is None.

    A member meets its one stored threshold on every kind of data, and the ensemble meets its rule.
    So the figures describe the map as drawn, and no threshold is chosen afresh to flatter them.
    """
    return model.result("evaluation", lambda: _evaluate(model))


def measure(
    presence: NDArray[np.bool_],
    scores: NDArray[np.float32],
    suitable: NDArray[np.bool_],
    *,
    true_absences: bool = False,
) -> Measures:
    """Background stands for the landscape. True absences do so only along with the presences."""
    sensitivity, commission = (float(suitable[rows].mean()) for rows in (presence, ~presence))
    intercept, slope = calibration_line(presence, scores) or (None, None)
    return {
        "auc": auc(presence, scores),
        "tss": sensitivity - commission,
        "sensitivity": sensitivity,
        "specificity": 1 - commission,
        "kappa": kappa(presence, suitable),
        "omission": 1 - sensitivity,
        "commission": commission,
        "pr_auc": precision_recall_auc(presence, scores),
        "boyce": boyce_index(scores[presence], scores if true_absences else scores[~presence]),
        "calibration_intercept": intercept,
        "calibration_slope": slope,
    }


def _evaluate(model: StoredModel) -> dict[str, dict[str, Measures]]:
    thresholds = {member["name"]: member["threshold"] for member in model.summary["members"]}
    true_absences = model.summary["background"]["kind"] == "absences"

    def measures(name: str, scores: Scores) -> Measures:
        if name not in scores:
            return dict.fromkeys(MEASURES)
        suitable = _by_rule(model, scores) if name == ENSEMBLE else scores[name] >= thresholds[name]
        return measure(model.rows.presence, scores[name], suitable, true_absences=true_absences)

    return {
        name: {kind: measures(name, getattr(model.predictions, kind)) for kind in KINDS}
        for name in (*thresholds, ENSEMBLE)
    }


def _by_rule(model: StoredModel, scores: Scores) -> NDArray[np.bool_]:
    members = model.ensemble.members
    by_member, thresholds = [scores[m.name] for m in members], [m.threshold for m in members]
    return combine(scores[ENSEMBLE], by_member, thresholds, model.ensemble.cutoff).suitable == 1
