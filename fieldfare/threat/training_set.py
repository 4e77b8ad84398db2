"""The taxa that have both a label and predictors, and the ones that had to be left out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from fieldfare.errors import CannotModelError, InputError
from fieldfare.threat.columns import EOO, Columns, covered, is_from_records
from fieldfare.threat.settings import LEARNED, ThreatSettings

FEWEST_IN_CLASS = 5
MOST_PREDICTORS = 2000
# With fewer taxa in a class, a true predictor could follow the labels by chance.
_FEWEST_TO_SUSPECT = 10


@dataclass(frozen=True)
class TrainingSet:
    # These three have the same rows, in the order of their taxa.
    predictors: pd.DataFrame
    labels: pd.DataFrame
    matrix: NDArray[np.float64]
    columns: Columns
    # The share of all taxa, assessed or not, that can be predicted.
    coverage: float
    # Assessed taxa that cannot train, and columns that are no predictors, each with its reason.
    left_out: pd.Series
    ignored: dict[str, str]

    @property
    def threatened(self) -> NDArray[np.bool_]:
        return self.labels["threatened"].to_numpy(bool)

    @property
    def methods(self) -> list[str]:
        """The learned methods that these predictors allow."""
        return [name for name in LEARNED if name != "stump" or EOO in self.columns.measures]


def training_set(
    predictors: pd.DataFrame, labels: pd.DataFrame, settings: ThreatSettings
) -> TrainingSet:
    """Both frames are indexed by taxon. `labels` is `Labels.rows`."""
    if not predictors.index.is_unique or not labels.index.is_unique:
        raise InputError("The predictors and the labels must each have one row for each taxon.")
    if predictors.shape[1] > MOST_PREDICTORS:
        raise InputError(f"There are more than {MOST_PREDICTORS:,} predictors. Leave some out.")
    everyone = predictors.reindex(predictors.index.union(labels.index)).sort_index()
    labels = labels[labels["threatened"].notna()].sort_index()
    usable = covered(everyone)
    known = everyone.loc[labels.index[usable[labels.index]]]
    _require_both_classes(labels.loc[known.index], labels.index.difference(known.index))

    ignored = dict.fromkeys(_label_copies(known, labels.loc[known.index]), "repeats the label")
    known = known.drop(columns=list(ignored))
    ignored |= dict.fromkeys(known.columns[known.count() == 0], "no assessed taxon has a value")
    columns = Columns.of(known, paper_only=settings.features == "paper")
    if not columns.measures:
        raise CannotModelError("No numeric predictor differs between the assessed taxa.")
    reasons = pd.Series("no records", everyone.index).where(~usable)
    if settings.missing == "leave_out":
        gaps = columns.gaps(everyone)
        reasons = reasons.fillna(("no value for " + gaps).where(gaps != ""))
    left_out = reasons[labels.index].dropna()
    known, labels = known.drop(left_out.index, errors="ignore"), labels.drop(left_out.index)
    _require_both_classes(labels, left_out.index)
    coverage = float(reasons.isna().mean())
    return TrainingSet(known, labels, columns.matrix(known), columns, coverage, left_out, ignored)


def _require_both_classes(labels: pd.DataFrame, left_out: pd.Index) -> None:
    threatened = int(labels["threatened"].sum())
    if min(threatened, len(labels) - threatened) < FEWEST_IN_CLASS:
        lacking = "".join(
            f" Another {len(left_out):,} lack records or predictors, such as {taxon}."
            for taxon in left_out[:1]
            if isinstance(taxon, str)
        )
        raise CannotModelError(
            f"A threat model needs at least {FEWEST_IN_CLASS} threatened taxa (CR, EN, VU) and "
            f"{FEWEST_IN_CLASS} others (NT, LC) that have both an assessment and predictors. "
            f"There are {threatened:,} and {len(labels) - threatened:,}.{lacking}"
        )


def _label_copies(predictors: pd.DataFrame, labels: pd.DataFrame) -> list[str]:
    """Find the columns that are the category in other words, or are filled in for one class."""
    threatened = labels["threatened"].astype(bool)
    if threatened.value_counts().min() < _FEWEST_TO_SUSPECT:
        return []
    others = predictors[[name for name in predictors if not is_from_records(name, predictors)]]
    follows = (others.groupby(labels["category"]).nunique() <= 1).all() & (others.nunique() > 1)
    filled = others.notna().groupby(threatened).mean()
    return list(others.columns[follows | ((filled.min() == 0) & (filled.max() > 0.5))])
