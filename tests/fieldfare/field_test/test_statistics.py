import math
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchmarks.verdict import Design, pass_rates
from fieldfare.field_test.accuracy import accuracy
from fieldfare.field_test.criteria import Criteria
from fieldfare.field_test.holm import holm
from fieldfare.field_test.statistics import SiteEvidence, chi_square_test

RATE_TESTS = pd.read_csv(Path(__file__).parents[2] / "reference" / "rate_tests.csv")


def report(sites, suitable_share=0.2):
    """Return the accuracy report for the (hits, misses) at each site."""
    rows = [
        (outcome, site, False, count)
        for site, counts in enumerate(sites)
        for outcome, count in zip(("hit", "miss"), counts, strict=True)
        if count
    ]
    tally = pd.DataFrame(rows, columns=["outcome", "site", "unknown_error", "n"])
    return accuracy(tally, suitable_share=suitable_share, criteria=Criteria())


def singles(hits, reports):
    return [(1, 0)] * hits + [(0, 1)] * (reports - hits)


@pytest.mark.parametrize(
    "case", list(RATE_TESTS.itertuples()), ids=lambda c: f"{c.hits}/{c.reports}"
)
def test_chi_square_matches_r(case):
    statistic, p_value = chi_square_test(hits=case.hits, reports=case.reports, target=0.8)
    assert statistic == pytest.approx(case.chi_square, rel=1e-6, abs=1e-12)
    assert p_value == pytest.approx(case.p_value, rel=1e-5, abs=0)


@pytest.mark.parametrize(
    ("hits", "reports", "above"),
    [(88, 100, True), (72, 100, False), (41, 41, True), (40, 40, None)],
)
def test_above_target_needs_significance_the_right_side_and_over_40_reports(hits, reports, above):
    assert report(singles(hits, reports))["above_target"] is above


@pytest.mark.parametrize(
    ("sites", "size", "evidence", "interval", "verdict"),
    [
        (singles(49, 50), 50, 549.4, (0.871, 1.0), "supported"),
        (singles(45, 50), 50, 3.180, (0.744, 0.984), "inconclusive"),
        (singles(28, 50), 50, 0.0607, (0.356, 0.754), "below_target"),
        ([(5, 0)] * 24 + [(4, 1)] * 4 + [(0, 5)] * 2, 36.62, 2.658, (0.722, 0.991), "inconclusive"),
    ],
)
def test_verdict_matches_the_worked_examples(sites, size, evidence, interval, verdict):
    counts = np.array(sites)
    found = SiteEvidence.of(hits=counts[:, 0], reports=counts.sum(axis=1))
    assert found.effective_size == pytest.approx(size, abs=0.01)
    assert math.exp(found.log_evidence_above(0.8)) == pytest.approx(evidence, rel=1e-3)
    assert report(sites)["interval"] == pytest.approx(interval, abs=1e-3)
    assert report(sites)["verdict"] == verdict


def test_a_map_that_is_suitable_everywhere_is_not_supported():
    assert report(singles(500, 500), suitable_share=1)["verdict"] == "inconclusive"


def test_a_thousand_hits_on_one_patch_pass_the_papers_test_alone():
    figures = report([(1000, 0)])
    assert (figures["above_target"], figures["verdict"]) == (True, "too_few")


@pytest.mark.parametrize("hits", [0, 1, 2500, 4999, 5000])
def test_the_interval_holds_the_rate_at_any_extreme(hits):
    low, high = report(singles(hits, 5000))["interval"]
    assert 0 <= low <= hits / 5000 <= high <= 1
    assert high - low < 0.06


def test_no_reports_give_no_figures():
    figures = report([])
    assert (figures["reports"], figures["sites"], figures["verdict"]) == (0, 0, "too_few")
    assert figures["rate"] is figures["p_value"] is figures["interval"] is None


def test_clustered_reports_and_monthly_looks_rarely_pass_a_map_that_only_meets_the_target():
    supported, chi_square = pass_rates(0.8, Design(600, 100, 0.3), runs=150)
    assert supported <= 0.05 < chi_square


def test_a_hundred_independent_sites_nearly_always_support_a_good_map():
    supported, _ = pass_rates(0.95, Design(100, 100, 0), runs=150)
    assert supported >= 0.9


@pytest.mark.parametrize(("hits", "settled"), [(9, "supported"), (7, "below_target")])
def test_the_sites_needed_are_those_that_settle_it_at_the_same_rate(hits, settled):
    total = 50 + report(singles(hits, 10) * 5)["sites_needed"]
    tens = math.ceil(total / 10)
    assert report(singles(hits, 10) * tens)["verdict"] == settled
    assert report(singles(hits, 10) * (tens - 1))["verdict"] == "inconclusive"


def test_no_number_of_sites_settles_a_map_at_the_target_or_no_better_than_chance():
    assert report(singles(80, 100))["sites_needed"] is None
    assert report(singles(90, 100), suitable_share=0.95)["sites_needed"] is None


def test_holm_steps_down_and_skips_tests_that_were_not_made():
    adjusted = holm({1: 0.01, 2: 0.04, 3: 0.03, 4: 0.005, 5: None, 6: 0.9})
    assert adjusted == pytest.approx({1: 0.04, 2: 0.09, 3: 0.09, 4: 0.025, 6: 0.9})
