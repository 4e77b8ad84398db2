"""Evaluate every method, then train on all the assessed taxa."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fieldfare.errors import CannotModelError
from fieldfare.learners.blas import single_threaded_blas
from fieldfare.progress import Progress, part_of, silent
from fieldfare.threat.evaluation import all_trials, details, held_out_probabilities
from fieldfare.threat.explanation import BACKGROUND_TAXA, importance
from fieldfare.threat.methods import fit_methods
from fieldfare.threat.model import ThreatModel
from fieldfare.threat.readable import stump_boundary, tree_outline
from fieldfare.threat.settings import DEFAULTS, ThreatSettings
from fieldfare.threat.training_set import training_set


def train_threat_model(
    predictors: pd.DataFrame,
    labels: pd.DataFrame,
    settings: ThreatSettings = DEFAULTS,
    *,
    progress: Progress = silent,
) -> ThreatModel:
    """Both frames are indexed by taxon, a name or a number. `labels` is `Labels.rows`.

    Give taxa with no records an empty row of predictors, so that coverage counts them.
    The same frames and settings give the same model, in any order of rows and on any cores.
    """
    data = training_set(predictors, labels, settings)
    if settings.method not in data.methods:
        raise CannotModelError("The stump splits on EOO, which the predictors do not have.")
    trials = all_trials(data, settings, part_of(progress, 0, 0.9))

    progress(0.9, "Training on every assessed taxon")
    rng = np.random.default_rng([settings.seed, 0])
    with single_threaded_blas():
        fit = fit_methods(data.columns, data.matrix, data.threatened, data.methods, settings, rng)
    training = data.labels[["category"]].assign(
        threatened=data.threatened,
        held_out_probability=held_out_probabilities(data, trials[settings.method]),
        imputed=data.columns.gaps(data.predictors),
    )
    summary = {
        "method": settings.method,
        "methods": {name: details(data, found) for name, found in trials.items()},
        "coverage": data.coverage,
        "assessed": len(training),
        "assessed_threatened": int(data.threatened.sum()),
        "threshold": fit.threshold,
        "uncertain_between": list(fit.uncertain_between),
        "predictors": data.columns.names,
        "ignored": data.ignored,
        "left_out": [{"taxon": taxon, "reason": why} for taxon, why in data.left_out.items()],
        "stump": stump_boundary(fit),
        "tree": tree_outline(fit, data.columns),
    }
    # Taxa from all along the order of probability make a small background a typical one.
    by_chance = np.argsort(training["held_out_probability"].to_numpy(), kind="stable")
    evenly = ((np.arange(BACKGROUND_TAXA) + 0.5) * len(training) / BACKGROUND_TAXA).astype(int)
    background = data.matrix[by_chance[evenly]]
    model = ThreatModel(settings, data.columns, fit, background, training, summary)
    progress(0.93, "Weighing the predictors")
    return replace(model, summary=summary | {"importance": importance(model, data.predictors)})
