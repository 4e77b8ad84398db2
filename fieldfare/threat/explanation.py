"""SHAP values: how far each predictor moves a taxon's probability from the typical one.

They are sampled, as in the paper. Each background taxon is turned into the explained one, a
predictor at a time in a random order, and each predictor is credited with the change that it
makes. The changes of one walk add up exactly, so the values do too, whatever the method.
"""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.errors import InputError
from fieldfare.progress import Progress, silent
from fieldfare.suitability.workers import results_in_order
from fieldfare.threat.calibration import Floats
from fieldfare.threat.columns import label_of
from fieldfare.threat.model import ThreatModel

BACKGROUND_TAXA = 100
# Importance is a mean over taxa, so each of them needs fewer walks.
_IMPORTANCE_TAXA, _IMPORTANCE_STRIDE = 100, 5
_VALUES_AT_ONCE = 2_000_000


@dataclass(frozen=True)
class Explanation:
    probability: float
    # The typical taxon's probability. With the contributions, it adds up to `probability`.
    base: float
    # predictor, label, value (None if it is missing) and contribution, from the largest down.
    contributions: list[dict[str, Any]]


def explain(model: ThreatModel, predictors: pd.DataFrame, taxon: Hashable) -> Explanation:
    """Explain one row of `predictors`. Values such as the centroid can give its place away."""
    if taxon not in predictors.index or not model.covers(row := predictors.loc[[taxon]]).all():
        raise InputError(f"{taxon} is not covered, so it has no prediction to explain.")
    values = shap_values(model, row).iloc[0]
    given = row.reindex(columns=values.index).to_dict("records")[0]
    contributions = [
        {
            "predictor": name,
            "label": label_of(name),
            "value": None if pd.isna(given[name]) else given[name],
            "contribution": float(share),
        }
        for name, share in values.sort_values(key=abs, ascending=False, kind="stable").items()
    ]
    probability = float(model.probabilities(model.columns.matrix(row))[0])
    return Explanation(probability, base_probability(model), contributions)


def base_probability(model: ThreatModel) -> float:
    return float(model.probabilities(model.background).mean())


def shap_values(
    model: ThreatModel, predictors: pd.DataFrame, *, progress: Progress = silent
) -> pd.DataFrame:
    """Return a row for each covered taxon, and a column for each predictor."""
    usable = predictors[model.covers(predictors)]
    values = np.empty((len(usable), len(model.columns.names)))
    walk = partial(_walk, model, background=model.background, seed=0)
    with results_in_order(walk, model.columns.matrix(usable), None) as results:
        for done, result in enumerate(results):
            progress(done / len(usable), "Explaining each taxon")
            values[done] = result
    return pd.DataFrame(values, usable.index, model.columns.names)


def importance(model: ThreatModel, predictors: pd.DataFrame) -> list[dict[str, Any]]:
    """Return each predictor's mean absolute SHAP value over some of these taxa, largest first.

    `direction` is the rank correlation of a measure with its SHAP value.
    """
    some = predictors.sample(min(len(predictors), _IMPORTANCE_TAXA), random_state=0)
    matrix, stride = model.columns.matrix(some), _IMPORTANCE_STRIDE

    def walk(taxon: int) -> Floats:
        return _walk(model, matrix[taxon], model.background[taxon % stride :: stride], taxon)

    with results_in_order(walk, range(len(matrix)), None) as results:
        values = pd.DataFrame(list(results))
    with np.errstate(invalid="ignore", divide="ignore"):
        directions = values.rank().corrwith(pd.DataFrame(matrix).rank()).fillna(0)
    names, sizes = model.columns.names, values.abs().mean()
    return [
        {
            "predictor": names[at],
            "label": label_of(names[at]),
            "importance": float(size),
            "direction": float(directions[at]) if at < len(model.columns.measures) else None,
        }
        for at, size in sizes.sort_values(ascending=False, kind="stable").items()
    ]


def _walk(model: ThreatModel, row: Floats, background: Floats, seed: int) -> Floats:
    count, rng = len(row), np.random.default_rng(seed)
    turns = rng.permuted(np.tile(np.arange(count), (len(background), 1)), axis=1)
    # Neighbours walk in opposite orders, which cancels most of the sampling error.
    turns[1::2] = count - 1 - turns[:-1:2]
    total, walks = np.zeros(count), max(_VALUES_AT_ONCE // count**2, 1)
    for start in range(0, len(background), walks):
        turn, origin = turns[start : start + walks], background[start : start + walks]
        steps = np.where(turn[:, None] < np.arange(count + 1)[:, None], row, origin[:, None])
        changes = np.diff(model.probabilities(steps.reshape(-1, count)).reshape(len(turn), -1))
        total += np.take_along_axis(changes, turn, axis=1).sum(axis=0)
    return total / len(background)
