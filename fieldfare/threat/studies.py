"""The paper's other evaluations. Each gives a row of scores for each method and `variant`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_
from typing import Any

import numpy as np
import pandas as pd

from fieldfare.cleaning.flagging import NO_REFERENCES, flag_records, kept
from fieldfare.cleaning.levels import LEVELS, flags_of
from fieldfare.cleaning.references import References
from fieldfare.errors import CannotModelError, InputError
from fieldfare.progress import Progress, part_of, silent
from fieldfare.threat.columns import covered
from fieldfare.threat.evaluation import (
    Split,
    Trial,
    all_trials,
    cross_validate,
    repeated_folds,
    scores,
    splits_of,
)
from fieldfare.threat.settings import ThreatSettings
from fieldfare.threat.training_set import TrainingSet, training_set

Row = dict[str, Any]

MOST_GROUPS = 30
_CURVE_POINTS = 6


def taxonomic_blocks(
    data: TrainingSet, settings: ThreatSettings, rank: str | None, progress: Progress = silent
) -> list[Row]:
    """Hold out whole families, genera or sections: by default the highest rank with three."""
    ranks = [name for name in ("family", "genus", "section") if name in data.predictors]
    rank = rank or next((name for name in ranks if data.predictors[name].nunique() > 2), "genus")
    block, names = pd.factorize(_column(data, rank), sort=True)
    folds = min(3 if len(names) < 5 else 5 if len(names) < 10 else 10, len(names))
    # The largest block goes to the smallest fold, so that folds are of like size.
    sizes, fold_of, filled = np.bincount(block), np.empty(len(names), int), np.zeros(folds)
    for largest in np.argsort(-sizes, kind="stable"):
        fold_of[largest] = filled.argmin()
        filled[filled.argmin()] += sizes[largest]
    variants = {
        "random folds": (repeated_folds(data.threatened, settings), settings),
        f"blocks by {rank}": (splits_of(fold_of[block]), settings),
    }
    return _compare(data, variants, progress)


def downsampling(
    data: TrainingSet, settings: ThreatSettings, progress: Progress = silent
) -> list[Row]:
    """Compare no answer to unequal classes with the paper's, and with moving the threshold."""
    splits = repeated_folds(data.threatened, settings)
    plain = replace(settings, threshold="half", downsample=False)
    variants = {
        "neither": (splits, plain),
        "downsampled": (splits, replace(plain, downsample=True)),
        "threshold moved": (splits, replace(plain, threshold="balanced")),
    }
    return _compare(data, variants, progress)


def learning_curve(
    data: TrainingSet, settings: ThreatSettings, progress: Progress = silent
) -> list[Row]:
    """Train on more and more of each fold's taxa. The variant is their number."""
    rng = np.random.default_rng(settings.seed)
    splits = [(rng.permutation(a), b) for a, b in repeated_folds(data.threatened, settings)]
    most = min(len(train) for train, _ in splits)
    sizes = [most * step // _CURVE_POINTS for step in range(1, _CURVE_POINTS + 1)]
    variants = {n: ([(train[:n], test) for train, test in splits], settings) for n in sizes}
    return _compare(data, variants, progress)


def pooled_or_apart(
    data: TrainingSet, settings: ThreatSettings, column: str, progress: Progress = silent
) -> list[Row]:
    """Score each group under one model of all the groups, and under its own, on the same folds."""
    groups = _column(data, column)
    if len(names := sorted(set(groups))) > MOST_GROUPS:
        raise InputError(
            f"{column} has {len(names):,} groups. Choose one with {MOST_GROUPS} or fewer."
        )
    splits, share = repeated_folds(data.threatened, settings), 1 / (len(names) + 1)
    pooled = cross_validate(data, splits, settings, None, part_of(progress, 0, share))
    rows = []
    for done, name in enumerate(names, 1):
        member = (groups == name).to_numpy()
        own = [(a[member[a]], b[member[b]]) for a, b in splits if member[b].any()]
        step = part_of(progress, done * share, (done + 1) * share, f"{name}: ")
        among = {method: [t.among(member) for t in trials] for method, trials in pooled.items()}
        rows += _rows(data, f"{name}, pooled", among)
        rows += _rows(data, f"{name}, apart", cross_validate(data, own, settings, None, step))
    return rows


def cleaning_levels(
    records: pd.DataFrame,
    predictors_of: Callable[[pd.DataFrame], pd.DataFrame],
    labels: pd.DataFrame,
    settings: ThreatSettings,
    *,
    references: References = NO_REFERENCES,
    progress: Progress = silent,
) -> list[Row]:
    """Evaluate every method at each of the 16 levels. Rows also have `coverage` and `records`.

    `records` is what `flag_records` takes, and `predictors_of` turns some of them into predictors.
    Levels that keep the same records are evaluated once. One that keeps too few has empty scores.
    """
    progress(0, "Flagging records")
    flags = flag_records(records, references, only=reduce(or_, map(flags_of, LEVELS)))
    taxa = pd.Index(records["taxon"].unique()).union(labels.index)
    rows, seen = [], {}
    for done, level in enumerate(LEVELS):
        keep = kept(flags, level)
        if (key := np.packbits(keep).tobytes()) not in seen:
            predictors = predictors_of(records[keep])
            predictors = predictors.reindex(predictors.index.union(taxa))
            step = part_of(progress, done / len(LEVELS), (done + 1) / len(LEVELS), f"{level}: ")
            try:
                data = training_set(predictors, labels, settings)
                found = _rows(data, level, all_trials(data, settings, step))
            except CannotModelError:
                found = [{"method": settings.method, **scores(keep, [])}]
            counts = {"coverage": float(covered(predictors).mean()), "records": int(keep.sum())}
            seen[key] = [row | counts for row in found]
        rows += [row | {"variant": level} for row in seen[key]]
    return rows


def _column(data: TrainingSet, name: str) -> pd.Series:
    name = next((own for own in data.predictors if own.casefold() == name.casefold()), name)
    if name not in data.predictors or data.predictors[name].nunique() < 2:
        choices = data.predictors.select_dtypes(exclude="number").nunique()
        raise InputError(
            f"No column {name} puts the assessed taxa into two or more groups. "
            f"Those that do: {', '.join(choices.index[choices > 1]) or 'none'}."
        )
    return data.predictors[name].astype(str).where(data.predictors[name].notna(), "unknown")


def _compare(
    data: TrainingSet,
    variants: Mapping[Any, tuple[Sequence[Split], ThreatSettings]],
    progress: Progress,
) -> list[Row]:
    rows = []
    for done, (name, (splits, settings)) in enumerate(variants.items()):
        step = part_of(progress, done / len(variants), (done + 1) / len(variants), f"{name}: ")
        rows += _rows(data, name, cross_validate(data, splits, settings, None, step))
    return rows


def _rows(data: TrainingSet, variant: object, trials: Mapping[str, Sequence[Trial]]) -> list[Row]:
    return [
        {"variant": variant, "method": method, **scores(data.threatened, found)}
        for method, found in trials.items()
    ]
