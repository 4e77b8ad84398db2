"""From counts of reports and sites to the paper's test and the verdict."""

from typing import Any

from fieldfare.field_test.criteria import Criteria, Verdict
from fieldfare.field_test.statistics import SiteEvidence, chi_square_test


def judged(counts: dict[str, Any], criteria: Criteria) -> dict[str, Any]:
    """Add the tests to a report's counts. Figures that were judged before can be judged again."""
    return {
        **counts,
        **_paper_test(counts["hits"], counts["reports"], criteria),
        **_site_test(counts, criteria),
        "target": criteria.target,
        "alpha": criteria.alpha,
        "minimum_reports": criteria.minimum_reports,
    }


def _paper_test(hits: int, reports: int, criteria: Criteria) -> dict[str, Any]:
    if reports < criteria.minimum_reports:
        return {"chi_square": None, "p_value": None, "above_target": None}
    statistic, p_value = chi_square_test(hits=hits, reports=reports, target=criteria.target)
    # The test is two-sided: a rate far below the target is significant too.
    above = p_value < criteria.alpha and hits / reports > criteria.target
    return {"chi_square": statistic, "p_value": p_value, "above_target": above}


def _site_test(counts: dict[str, Any], criteria: Criteria) -> dict[str, Any]:
    lacking = max(
        criteria.minimum_reports - counts["reports"], criteria.minimum_sites - counts["sites"]
    )
    test = {
        "interval": None,
        "verdict": Verdict.TOO_FEW.value,
        "verdict_p_value": None,
        "sites_needed": lacking,
    }
    if not counts["sites"]:
        return test
    evidence = SiteEvidence(counts["site_rate"], counts["effective_sites"])
    low, high = evidence.interval(criteria.alpha)
    needed = _sites_to_settle(evidence, counts["suitable_share"], criteria)
    if lacking > 0:
        return test | {"interval": [low, high], "sites_needed": max(lacking, needed or 0)}
    if low >= criteria.target and low > counts["suitable_share"]:
        verdict = Verdict.SUPPORTED
    elif high <= criteria.target:
        verdict = Verdict.BELOW_TARGET
    else:
        verdict = Verdict.INCONCLUSIVE
    return {
        "interval": [low, high],
        "verdict": verdict.value,
        "verdict_p_value": evidence.p_value(criteria.target),
        "sites_needed": needed if verdict == Verdict.INCONCLUSIVE else None,
    }


def _sites_to_settle(
    evidence: SiteEvidence, suitable_share: float, criteria: Criteria
) -> int | None:
    if evidence.rate < criteria.target:
        return evidence.mirrored().sites_to_exceed(1 - criteria.target, criteria.alpha)
    return evidence.sites_to_exceed(max(criteria.target, suitable_share), criteria.alpha)
