"""The accuracy report of one map."""

from typing import Any

import pandas as pd

from fieldfare.field_test.criteria import COUNTED, Criteria, Outcome, Verdict
from fieldfare.field_test.statistics import SiteEvidence, chi_square_test


def accuracy(tally: pd.DataFrame, *, suitable_share: float, criteria: Criteria) -> dict[str, Any]:
    """Return the report's figures, with None for each that does not exist.

    Each row of `tally` stands for `n` reports with one `outcome`, `site` and `unknown_error`.
    """
    by_outcome = tally.groupby("outcome")["n"].sum().to_dict()
    hits = int(by_outcome.get(Outcome.HIT, 0))
    reports = hits + int(by_outcome.get(Outcome.MISS, 0))
    counted = tally[tally["outcome"].isin(COUNTED)]
    return {
        "reports": reports,
        "hits": hits,
        "rate": hits / reports if reports else None,
        **_paper_test(hits, reports, criteria),
        "suitable_share": suitable_share,
        **_site_test(counted, suitable_share, criteria),
        "excluded": {
            reason.value: int(by_outcome[reason])
            for reason in Outcome
            if reason not in COUNTED and reason in by_outcome
        },
        "unknown_error": int(counted["n"][counted["unknown_error"]].sum()),
        "target": criteria.target,
    }


def _paper_test(hits: int, reports: int, criteria: Criteria) -> dict[str, Any]:
    if reports < criteria.minimum_reports:
        return {"chi_square": None, "p_value": None, "above_target": None}
    statistic, p_value = chi_square_test(hits=hits, reports=reports, target=criteria.target)
    # The test is two-sided: a rate far below the target is significant too.
    above = p_value < criteria.alpha and hits / reports > criteria.target
    return {"chi_square": statistic, "p_value": p_value, "above_target": above}


def _site_test(counted: pd.DataFrame, suitable_share: float, criteria: Criteria) -> dict[str, Any]:
    if counted.empty:
        return {"sites": 0, "site_rate": None, "interval": None, "verdict": Verdict.TOO_FEW.value}
    sites = (
        counted.assign(hits=counted["n"].where(counted["outcome"] == Outcome.HIT, 0))
        .groupby("site")[["hits", "n"]]
        .sum()
    )
    evidence = SiteEvidence.of(hits=sites["hits"].to_numpy(), reports=sites["n"].to_numpy())
    low, high = evidence.interval(criteria.alpha)
    if sites["n"].sum() < criteria.minimum_reports or len(sites) < criteria.minimum_sites:
        verdict = Verdict.TOO_FEW
    elif low >= criteria.target and low > suitable_share:
        verdict = Verdict.SUPPORTED
    elif high <= criteria.target:
        verdict = Verdict.BELOW_TARGET
    else:
        verdict = Verdict.INCONCLUSIVE
    return {
        "sites": len(sites),
        "site_rate": evidence.rate,
        "interval": [low, high],
        "verdict": verdict.value,
    }
