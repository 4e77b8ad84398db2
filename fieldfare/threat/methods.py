"""The methods: two rules that learn nothing, and five that are fitted to one training set."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import expit, logit

from fieldfare.threat.calibration import Floats, log_odds, platt_line
from fieldfare.threat.columns import AOO, EOO, LOCATIONS, Columns
from fieldfare.threat.forest import fit_forest
from fieldfare.threat.network import Networks, fit_networks
from fieldfare.threat.preparation import Features, Preparation, prepare
from fieldfare.threat.process import Process, fit_process
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.trees import Trees, fit_tree

Mask = NDArray[np.bool_]
Member = Trees | Networks | Process

EOO_LIMIT_KM2, AOO_LIMIT_KM2, MOST_LOCATIONS = 20_000, 2_000, 10
# The members whose scores each method averages.
MEMBERS = {
    "stump": ("stump",),
    "tree": ("tree",),
    "random_forest": ("random_forest",),
    "neural_network": ("neural_network",),
    "ensemble": ("random_forest", "neural_network", "gaussian_process"),
}
# Each returns its member, tuned, and its scores for training taxa while they were held out.
_TUNED: dict[str, Callable[[Features, Mask, np.random.Generator], tuple[Member, Floats]]] = {
    "random_forest": fit_forest,
    "neural_network": fit_networks,
    "gaussian_process": fit_process,
}
_SPLITS = {"stump": 1, "tree": 5}
# A prediction is certain only if its odds are this many times the threshold's, or as far below.
CERTAIN_ODDS = 7 / 3


def rule_calls(predictors: pd.DataFrame) -> dict[str, pd.Series]:
    """Return each rule's call for the taxa that have its measures. Some tables serve neither."""
    eoo, aoo, locations = (
        predictors.get(name, pd.Series(np.nan, predictors.index)) for name in (EOO, AOO, LOCATIONS)
    )
    small = (eoo < EOO_LIMIT_KM2) | (aoo < AOO_LIMIT_KM2)
    calls = {
        "eoo_threshold": (eoo <= EOO_LIMIT_KM2)[eoo.notna()],
        "conr": (small & (locations <= MOST_LOCATIONS))[locations.notna() & aoo.notna()],
    }
    return {name: called for name, called in calls.items() if len(called)}


@dataclass(frozen=True)
class Fitted:
    preparation: Preparation
    members: dict[str, Member]
    # Each method's intercept and slope, from its scores' log odds to calibrated ones.
    lines: dict[str, tuple[float, float]]
    # A probability at or above this is threatened.
    threshold: float

    def probabilities(self, matrix: Floats, methods: Collection[str]) -> dict[str, Floats]:
        features = self.preparation.features(matrix)
        scores = {name: self.members[name].scores(features) for name in _members_of(methods)}
        return {
            name: expit(self.lines[name][0] + self.lines[name][1] * log_odds(_mean(scores, name)))
            for name in methods
        }

    @property
    def uncertain_between(self) -> tuple[float, float]:
        """The band takes in a half as well, so that an even chance is never called certain."""
        low, high = logit(sorted([self.threshold, 0.5])) + np.log(CERTAIN_ODDS) * np.array([-1, 1])
        return float(expit(low)), float(expit(high))

    def is_uncertain(self, probabilities: Floats) -> Mask:
        low, high = self.uncertain_between
        return (low < probabilities) & (probabilities < high)


def fit_methods(
    columns: Columns,
    matrix: Floats,
    threatened: Mask,
    methods: Collection[str],
    settings: ThreatSettings,
    rng: np.random.Generator,
) -> Fitted:
    """Learn everything from these taxa alone: imputation, tuning, calibration and threshold."""
    share = float(threatened.mean())
    if settings.downsample:
        classes = np.flatnonzero(threatened), np.flatnonzero(~threatened)
        rows = np.concatenate([rng.permutation(c)[: min(map(len, classes))] for c in classes])
        matrix, threatened = matrix[rows], threatened[rows]
    preparation, features = prepare(columns, matrix, threatened, rng)
    balanced = settings.threshold == "balanced" or settings.downsample
    # Each member has its own stream, so that it is the same whichever others are fitted.
    every = _members_of(MEMBERS)
    streams = dict(zip(every, rng.spawn(len(every)), strict=True))
    members: dict[str, Member] = {}
    held_out = {}
    for name in _members_of(methods):
        if name in _TUNED:
            members[name], held_out[name] = _TUNED[name](features, threatened, streams[name])
        else:
            used = (
                [columns.measures.index(EOO)] if name == "stump" else range(len(columns.measures))
            )
            members[name] = fit_tree(
                features.values, threatened, np.array(used), splits=_SPLITS[name], balanced=balanced
            )
    # Downsampling shifts the log odds by a known amount, which is put back.
    shift = float(logit(share) - logit(threatened.mean()))
    lines = {}
    for name in methods:
        is_tuned = MEMBERS[name][0] in held_out
        intercept, slope = platt_line(threatened, _mean(held_out, name)) if is_tuned else (0, 1)
        lines[name] = (intercept + shift, slope)
    return Fitted(preparation, members, lines, share if balanced else 0.5)


def _members_of(methods: Collection[str]) -> list[str]:
    return list(dict.fromkeys(member for method in methods for member in MEMBERS[method]))


def _mean(scores: dict[str, Floats], method: str) -> Floats:
    return np.mean([scores[member] for member in MEMBERS[method]], axis=0)
