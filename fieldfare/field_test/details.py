"""The figures that say where and why a map does well or badly.

Beyond what scoring needs, reports have `unreviewed`, `verified_by`, `reporter` and `source`.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from rasterio.io import DatasetReader

from fieldfare.field_test.criteria import COUNTED, Outcome
from fieldfare.field_test.eligibility import may_train, outcomes, searches_as_finds
from fieldfare.field_test.landscape import Landscape
from fieldfare.field_test.scoring import MapOnTrial, score_reports
from fieldfare.metrics import auc, boyce_index
from fieldfare.rasters.sampling import values_at

# The Boyce index takes cells of equal area, so the ground is cut into this many equal parts.
_EQUAL_PARTS = 200_000


def scored_in_detail(
    reports: pd.DataFrame, trial: MapOnTrial, suitability: DatasetReader
) -> pd.DataFrame:
    """Join each report to its score, and to its `value` in a raster on the same grid."""
    scores = score_reports(reports, trial)
    return reports.join(scores).assign(value=values_at(suitability, scores["cell"]))


def counted(scored: pd.DataFrame) -> pd.DataFrame:
    return scored[scored["outcome"].isin(COUNTED)]


def rate_of(caught: ArrayLike) -> dict[str, Any]:
    reports, hits = np.size(caught), int(np.count_nonzero(caught))
    return {"reports": reports, "hits": hits, "rate": hits / reports if reports else None}


def rates_by(tested: pd.DataFrame, names: ArrayLike) -> list[dict[str, Any]]:
    """Return the rate under each name, in order of name. An empty name means unknown."""
    groups = tested["suitable"].groupby(np.asarray(names, object))
    return [{"name": name, **rate_of(caught)} for name, caught in groups]


def details(
    scored: pd.DataFrame,
    other_taxa: pd.DataFrame,
    trial: MapOnTrial,
    landscape: Landscape,
    training_cells: ArrayLike | None = None,
) -> dict[str, Any]:
    """Without `training_cells`, those of the sound reports up to the cut-off stand in."""
    tested = counted(scored)
    if training_cells is None and trial.cutoff:
        earlier = may_train(scored, until=trial.cutoff, max_error_m=trial.max_error_m)
        training_cells = scored["cell"][earlier]
    ground = landscape.quantiles(np.linspace(0, 1, _EQUAL_PARTS))
    return {
        "new_cells": None
        if training_cells is None
        else rate_of(tested["suitable"][~np.isin(tested["cell"], training_cells)]),
        "other_taxa": _against_other_taxa(tested, counted(score_reports(other_taxa, trial))),
        "boyce": boyce_index(tested["value"], ground),
        "searches": _against_searches(tested, scored, trial),
        "unreviewed": _unreviewed(scored, trial),
        "verified_by": tested["verified_by"].value_counts().to_dict(),
        "busiest_observer": _busiest_observer(tested),
        "by_year": rates_by(tested, _years(tested)),
        "by_source": rates_by(tested, tested["source"]),
    }


def _would_count(reports: pd.DataFrame, trial: MapOnTrial) -> pd.DataFrame:
    outcome = outcomes(reports, cutoff=trial.cutoff, max_error_m=trial.max_error_m)
    return counted(reports.assign(outcome=outcome))


def _against_other_taxa(tested: pd.DataFrame, others: pd.DataFrame) -> dict[str, Any]:
    chance, own = rate_of(others["suitable"]), rate_of(tested["suitable"])["rate"]
    return chance | {"lift": own / chance["rate"] if own is not None and chance["rate"] else None}


def _against_searches(
    tested: pd.DataFrame, scored: pd.DataFrame, trial: MapOnTrial
) -> dict[str, Any]:
    """A search that found nothing must pass the same checks as a sighting."""
    searches = scored[scored["outcome"] == Outcome.NOT_FOUND]
    searches = _would_count(searches_as_finds(searches), trial)
    specificity = rate_of(~searches["suitable"])["rate"]
    figures = {"reports": len(searches), "specificity": specificity, "tss": None, "auc": None}
    if len(searches) and len(tested):
        found = np.arange(len(tested) + len(searches)) < len(tested)
        figures["tss"] = float(tested["suitable"].mean()) + specificity - 1
        figures["auc"] = auc(found, np.concatenate([tested["value"], searches["value"]]))
    return figures


def _unreviewed(scored: pd.DataFrame, trial: MapOnTrial) -> dict[str, Any]:
    # Verified reports go first, so that a waiting twin is the duplicate.
    standing = pd.concat([scored[scored["verified"]], scored[scored["unreviewed"]]])
    would_be = _would_count(standing.assign(verified=True), trial)
    figures = {}
    for name, outcome in {"hits": Outcome.HIT, "misses": Outcome.MISS}.items():
        waiting = would_be["unreviewed"][would_be["outcome"] == outcome]
        figures[name] = {"reports": int(waiting.sum()), "share": rate_of(waiting)["rate"]}
    return figures


def _busiest_observer(tested: pd.DataFrame) -> dict[str, Any] | None:
    named = tested["reporter"][tested["reporter"] != ""]
    if named.empty:
        return None
    theirs = tested["reporter"] == named.mode().iloc[0]
    return {
        "reports": int(theirs.sum()),
        "share": float(theirs.mean()),
        "rate_without": rate_of(tested["suitable"][~theirs])["rate"],
    }


def _years(reports: pd.DataFrame) -> pd.Series:
    first, last = reports["first_day"].dt.year, reports["last_day"].dt.year
    return first.fillna(0).astype(int).astype(str).where(first == last, "")
