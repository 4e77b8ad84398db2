"""What goes with a map's accuracy in the field, across taxa, as Jorgensen and Renz explored it."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.ensemble import RandomForestRegressor

from fieldfare.errors import InputError

MIN_TAXA = 10
TREES = 300
CURVE_POINTS = 15


def drivers(predictors: pd.DataFrame, rates: pd.Series) -> dict[str, Any]:
    """Regress each taxon's rate on its row. Predictors come back with the most important first.

    One that is constant, or missing for most taxa, is left out. Other gaps take the median.
    """
    if len(rates) < MIN_TAXA:
        raise InputError(
            f"This needs {MIN_TAXA} maps with enough reports for a test. There are {len(rates)}."
        )
    table = predictors.astype(float)
    table = table.loc[:, (table.notna().mean() > 0.5) & (table.nunique() > 1)]
    if rates.nunique() == 1 or table.empty:
        raise InputError("The maps do not differ, so there is nothing to explain.")
    values = table.fillna(table.median()).to_numpy()
    forest = RandomForestRegressor(
        TREES, max_features=1 / 3, min_samples_leaf=2, oob_score=True, random_state=0
    ).fit(values, rates)
    importance = forest.feature_importances_ / (forest.feature_importances_.max() or 1)
    return {
        "exploratory": True,
        "taxa": len(rates),
        "variance_explained": float(forest.oob_score_),
        "predictors": [
            {
                "name": table.columns[column],
                "importance": float(importance[column]),
                "partial_dependence": _partial_dependence(forest, values, column),
            }
            for column in np.argsort(-importance, kind="stable").tolist()
        ],
    }


def _partial_dependence(
    forest: RandomForestRegressor, values: np.ndarray, column: int
) -> dict[str, list[float]]:
    """scikit-learn's own asks the forest once for each point, which would take many seconds."""
    steps = np.unique(np.quantile(values[:, column], np.linspace(0, 1, CURVE_POINTS)))
    varied = np.tile(values, (steps.size, 1))
    varied[:, column] = steps.repeat(len(values))
    rates = forest.predict(varied).reshape(steps.size, -1).mean(axis=1)
    return {"values": steps.tolist(), "rates": rates.tolist()}
