"""A trained threat model, and its predictions."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.learners.blas import single_threaded_blas
from fieldfare.threat.calibration import Floats
from fieldfare.threat.categories import EXTINCT, LABELLED
from fieldfare.threat.columns import Columns, covered
from fieldfare.threat.methods import Fitted
from fieldfare.threat.settings import ThreatSettings


@dataclass(frozen=True)
class ThreatModel:
    settings: ThreatSettings
    columns: Columns
    fitted: Fitted
    # Some training taxa's predictors, with which explanations compare a taxon.
    background: Floats
    # By training taxon: category, threatened, held_out_probability and imputed.
    training: pd.DataFrame
    # Plain JSON, which docs/threat-methods.md describes.
    summary: dict[str, Any]

    def probabilities(self, matrix: Floats) -> Floats:
        method = self.settings.method
        with single_threaded_blas():
            return self.fitted.probabilities(matrix, [method])[method]

    def covers(self, predictors: pd.DataFrame) -> pd.Series:
        if self.settings.missing == "leave_out":
            return self.columns.gaps(predictors) == ""
        return covered(predictors)

    def predict(self, predictors: pd.DataFrame) -> pd.DataFrame:
        """Return each taxon's probability, threatened and uncertain: empty if it is not covered.

        `missing` names the predictors that were imputed, or for want of which it was left out.
        """
        usable = self.covers(predictors).to_numpy()
        chance = np.full(len(predictors), np.nan)
        chance[usable] = self.probabilities(self.columns.matrix(predictors)[usable])
        return pd.DataFrame(
            {
                "probability": chance,
                "threatened": pd.arrays.BooleanArray(chance >= self.fitted.threshold, ~usable),
                "uncertain": pd.arrays.BooleanArray(self.fitted.is_uncertain(chance), ~usable),
                "missing": self.columns.gaps(predictors).where(covered(predictors), ""),
            },
            index=predictors.index,
        )


def priorities(predictions: pd.DataFrame, labels: pd.DataFrame) -> pd.Series:
    """Rank the covered taxa that have no assessment, or DD. The likeliest to be threatened is 1."""
    settled = labels.index[labels["category"].isin(LABELLED + EXTINCT)]
    waiting = predictions["probability"].drop(settled, errors="ignore").dropna().sort_index()
    return (
        waiting.rank(ascending=False, method="first").astype(int).sort_values().rename("priority")
    )
