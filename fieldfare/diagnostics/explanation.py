"""A model's diagnostics together, as the API and the commands give them."""

from typing import Any

import numpy as np

from fieldfare.diagnostics.effects import permutation_importance, response_curves
from fieldfare.diagnostics.evaluation import evaluate
from fieldfare.diagnostics.stored import StoredModel
from fieldfare.suitability.screen import correlation_matrix


def explain(model: StoredModel) -> dict[str, Any]:
    return {
        "evaluation": evaluate(model),
        "importance": permutation_importance(model),
        "responses": response_curves(model),
        "correlations": correlations(model),
    }


def correlations(model: StoredModel) -> dict[str, dict[str, float]]:
    """Return the screen's correlation of every two layers that vary and are not categorical."""

    def compute() -> dict[str, dict[str, float]]:
        matrix, names = correlation_matrix(model.rows), model.rows.names
        compared = np.flatnonzero(~np.isnan(matrix.diagonal()))
        return {names[j]: {names[k]: float(matrix[j, k]) for k in compared} for j in compared}

    return model.result("correlations", compute)
