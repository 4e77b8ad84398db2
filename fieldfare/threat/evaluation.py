"""How well each method does on taxa that it has not seen."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.learners.blas import single_threaded_blas
from fieldfare.metrics import auc
from fieldfare.progress import Progress, silent
from fieldfare.suitability.workers import results_in_order
from fieldfare.threat.calibration import Floats, stratified_folds
from fieldfare.threat.categories import CRITERIA, LABELLED, criteria_letters
from fieldfare.threat.methods import Mask, fit_methods, rule_calls
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training_set import TrainingSet

Rows = NDArray[np.intp]
Split = tuple[Rows, Rows]  # training and test

METRICS = ("accuracy", "sensitivity", "specificity", "tss")


@dataclass(frozen=True)
class Trial:
    """One method's calls on one resample. A rule has no probability."""

    rows: Rows
    called: Mask
    probability: Floats | None = None
    uncertain: Mask | None = None

    def among(self, wanted: Mask) -> Trial:
        """Keep the calls on the wanted taxa of the training set."""
        return Trial(self.rows[wanted[self.rows]], self.called[wanted[self.rows]])


def repeated_folds(threatened: Mask, settings: ThreatSettings) -> list[Split]:
    rng = np.random.default_rng(settings.seed)
    folds = min(settings.folds, int(threatened.sum()), int((~threatened).sum()))
    repeats = [stratified_folds(threatened, folds, rng) for _ in range(settings.repeats)]
    return [split for fold in repeats for split in splits_of(fold)]


def splits_of(fold: Rows) -> list[Split]:
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in np.unique(fold)]


def cross_validate(
    data: TrainingSet,
    splits: Sequence[Split],
    settings: ThreatSettings,
    methods: Collection[str] | None = None,
    progress: Progress = silent,
) -> dict[str, list[Trial]]:
    """Fit on each split's training taxa and call its test taxa. Training needs both classes."""
    names, threatened = methods or data.methods, data.threatened

    def run(numbered: tuple[int, Split]) -> dict[str, Trial]:
        number, (train, test) = numbered
        rng = np.random.default_rng([settings.seed, number + 1])
        fit = fit_methods(data.columns, data.matrix[train], threatened[train], names, settings, rng)
        return {
            name: Trial(test, chance >= fit.threshold, chance, fit.is_uncertain(chance))
            for name, chance in fit.probabilities(data.matrix[test], names).items()
        }

    usable = [s for s in splits if np.bincount(threatened[s[0]], minlength=2).min() > 1]
    trials: dict[str, list[Trial]] = {name: [] for name in names}
    with single_threaded_blas(), results_in_order(run, enumerate(usable), None) as results:
        for done, result in enumerate(results, 1):
            progress(done / len(usable), f"Testing on fold {done} of {len(usable)}")
            for name, trial in result.items():
                trials[name].append(trial)
    return trials


def bootstrap_rules(data: TrainingSet, settings: ThreatSettings) -> dict[str, list[Trial]]:
    trials = {}
    for name, calls in rule_calls(data.predictors.reset_index(drop=True)).items():
        rng = np.random.default_rng(settings.seed)
        draws = rng.integers(len(calls), size=(settings.bootstraps, len(calls)))
        trials[name] = [Trial(calls.index.to_numpy()[d], calls.to_numpy()[d]) for d in draws]
    return trials


def all_trials(
    data: TrainingSet, settings: ThreatSettings, progress: Progress = silent
) -> dict[str, list[Trial]]:
    splits = repeated_folds(data.threatened, settings)
    return bootstrap_rules(data, settings) | cross_validate(data, splits, settings, None, progress)


def rates(threatened: Mask, called: Mask) -> dict[str, float | None]:
    """Return METRICS. Threatened is the positive class."""
    right = threatened == called
    sensitivity, specificity = _mean(right[threatened]), _mean(right[~threatened])
    tss = None if sensitivity is None or specificity is None else sensitivity + specificity - 1
    return dict(zip(METRICS, (_mean(right), sensitivity, specificity, tss), strict=True))


def scores(threatened: Mask, trials: Sequence[Trial]) -> dict[str, Any]:
    """Return each metric's mean over resamples, and its 2.5th and 97.5th percentiles."""
    each = [rates(threatened[trial.rows], trial.called) for trial in trials]
    found = {name: np.array([r[name] for r in each if r[name] is not None]) for name in METRICS}
    spread = {
        name: np.percentile(values, [2.5, 97.5]).tolist() if values.size else None
        for name, values in found.items()
    }
    return {name: _mean(values) for name, values in found.items()} | {"spread": spread}


def details(data: TrainingSet, trials: Sequence[Trial]) -> dict[str, Any]:
    """Add the confusion matrix, sensitivity by criterion and the worth of the probabilities."""
    rows, called = (np.concatenate([getattr(t, n) for t in trials]) for n in ("rows", "called"))
    truth, taxa = data.threatened[rows], len(data.labels)
    tested = np.bincount(rows, minlength=taxa)
    share_called = np.bincount(rows, called, taxa) / np.maximum(tested, 1)
    letters = data.labels["criteria"].fillna("").map(criteria_letters)
    cited = {
        letter: letters.str.contains(letter).to_numpy(bool) & data.threatened & (tested > 0)
        for letter in CRITERIA
    }
    found = scores(data.threatened, trials) | {
        "resamples": len(trials),
        "taxa": int((tested > 0).sum()),
        "confusion": confusion(data.labels["category"][tested > 0], share_called[tested > 0]),
        "criteria": {
            letter: {"taxa": int(members.sum()), "sensitivity": _mean(share_called[members])}
            for letter, members in cited.items()
        },
    }
    if trials[0].probability is None:
        return found
    chance, unsure = (
        np.concatenate([getattr(t, n) for t in trials]) for n in ("probability", "uncertain")
    )
    tenths = pd.DataFrame({"probability": chance, "threatened": truth}).groupby(
        np.minimum(chance * 10, 9).astype(int)
    )
    return found | {
        "auc": auc(truth, chance),
        "brier": _mean((chance - truth) ** 2),
        "uncertain_share": _mean(unsure),
        "accuracy_when_certain": _mean((called == truth)[~unsure]),
        "calibration": tenths.mean().assign(share=tenths.size() / len(rows)).to_dict("records"),
    }


def confusion(categories: pd.Series, share_called: NDArray) -> dict[str, dict[str, float]]:
    """Count each category's taxa by their call. A category with no taxa is there too."""
    counts = {}
    for category in LABELLED:
        own = share_called[(categories == category).to_numpy()]
        called = round(float(own.sum()), 1)
        counts[category] = {"threatened": called, "not_threatened": round(len(own) - called, 1)}
    return counts


def held_out_probabilities(data: TrainingSet, trials: Sequence[Trial]) -> pd.Series:
    """Return each taxon's mean probability from the models that did not train on it."""
    every = pd.concat([pd.Series(trial.probability, trial.rows) for trial in trials])
    return (
        every.groupby(level=0).mean().reindex(range(len(data.labels))).set_axis(data.labels.index)
    )


def _mean(values: NDArray) -> float | None:
    return float(values.mean()) if values.size else None
