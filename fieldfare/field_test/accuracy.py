"""The accuracy report of one map."""

from typing import Any

import pandas as pd

from fieldfare.field_test.criteria import COUNTED, Criteria, Outcome
from fieldfare.field_test.scoring import MapOnTrial, score_reports
from fieldfare.field_test.statistics import SiteEvidence
from fieldfare.field_test.verdict import judged


def accuracy(tally: pd.DataFrame, *, suitable_share: float, criteria: Criteria) -> dict[str, Any]:
    """Return the report's figures, with None for each that does not exist.

    Each row of `tally` stands for `n` reports with one `outcome`, `site` and `unknown_error`.
    """
    by_outcome = tally.groupby("outcome")["n"].sum().to_dict()
    hits = int(by_outcome.get(Outcome.HIT, 0))
    reports = hits + int(by_outcome.get(Outcome.MISS, 0))
    counted = tally[tally["outcome"].isin(COUNTED)]
    counts = {
        "reports": reports,
        "hits": hits,
        "rate": hits / reports if reports else None,
        "suitable_share": suitable_share,
        "lift": hits / reports / suitable_share if reports and suitable_share else None,
        **_site_counts(counted),
        "excluded": {
            reason.value: int(by_outcome[reason])
            for reason in Outcome
            if reason not in COUNTED and reason in by_outcome
        },
        "unknown_error": int(counted["n"][counted["unknown_error"]].sum()),
    }
    return judged(counts, criteria)


def accuracy_of(
    reports: pd.DataFrame, trial: MapOnTrial, *, suitable_share: float, criteria: Criteria
) -> dict[str, Any]:
    """Score one taxon's reports, and return their figures."""
    tally = score_reports(reports, trial).assign(n=1, unknown_error=reports["accuracy_m"].isna())
    return accuracy(tally, suitable_share=suitable_share, criteria=criteria)


def _site_counts(counted: pd.DataFrame) -> dict[str, Any]:
    if counted.empty:
        return {"sites": 0, "site_rate": None, "effective_sites": 0}
    sites = (
        counted.assign(hits=counted["n"].where(counted["outcome"] == Outcome.HIT, 0))
        .groupby("site")[["hits", "n"]]
        .sum()
    )
    evidence = SiteEvidence.of(hits=sites["hits"].to_numpy(), reports=sites["n"].to_numpy())
    return {
        "sites": len(sites),
        "site_rate": evidence.rate,
        "effective_sites": evidence.effective_size,
    }
