"""The statistics against SciPy, scikit-learn and exact enumeration."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import integrate, stats
from sklearn import metrics as sklearn

from fieldfare import metrics
from fieldfare.field_test.statistics import SiteEvidence, chi_square_test
from tests.support.examples import seeded

# Few distinct scores, so that ties are common.
SCORES = st.lists(st.integers(0, 10).map(lambda tenths: tenths / 10), min_size=1, max_size=25)
SHARES = st.integers(5, 95).map(lambda percent: percent / 100)


def hits_and_reports(most):
    return st.integers(1, most).flatmap(lambda n: st.tuples(st.integers(0, n), st.just(n)))


@seeded()
@given(presences=SCORES, background=SCORES)
def test_scores_agree_with_scikit_learn(presences, background):
    truth = np.repeat([True, False], [len(presences), len(background)])
    scores = np.array(presences + background)
    alarms, hits, _ = sklearn.roc_curve(truth, scores)
    cut = metrics.max_tss_cut(truth, scores)
    suitable = scores >= cut.threshold
    for ours, theirs in (
        (metrics.auc(truth, scores), sklearn.roc_auc_score(truth, scores)),
        (
            metrics.precision_recall_auc(truth, scores),
            sklearn.average_precision_score(truth, scores),
        ),
        (cut.tss, (hits - alarms).max()),
        (cut.sensitivity, sklearn.recall_score(truth, suitable)),
        (metrics.kappa(truth, suitable), sklearn.cohen_kappa_score(truth, suitable)),
    ):
        assert ours == pytest.approx(theirs, abs=1e-12)


@seeded()
@given(scores=SCORES, share=SHARES)
def test_a_threshold_is_the_highest_that_keeps_the_share(scores, share):
    threshold = metrics.threshold_for_sensitivity(scores, share)
    assert np.mean(np.array(scores) > threshold) < share <= np.mean(np.array(scores) >= threshold)


@seeded()
@given(counts=hits_and_reports(5000), target=SHARES)
def test_the_test_of_a_rate_agrees_with_scipy(counts, target):
    hits, reports = counts
    theirs = stats.chisquare([hits, reports - hits], [reports * target, reports * (1 - target)])
    ours = chi_square_test(hits=hits, reports=reports, target=target)
    assert ours == pytest.approx((theirs.statistic, theirs.pvalue), rel=1e-9, abs=1e-12)


@seeded()
@given(counts=hits_and_reports(60), rate=SHARES)
def test_the_evidence_is_the_mean_likelihood_ratio_of_higher_rates(counts, rate):
    hits, sites = counts

    def ratio(other):
        return (other / rate) ** hits * ((1 - other) / (1 - rate)) ** (sites - hits)

    expected = integrate.quad(ratio, rate, 1)[0] / (1 - rate)
    found = SiteEvidence(hits / sites, sites).log_evidence_above(rate)
    assert found == pytest.approx(np.log(expected), abs=1e-6)


@seeded()
@given(sites=st.lists(hits_and_reports(20), min_size=1, max_size=40))
def test_an_interval_holds_the_rate_and_widens_with_caution(sites):
    hits, reports = np.array(sites).T
    evidence = SiteEvidence.of(hits=hits, reports=reports)
    (low, high), (lower, higher) = evidence.interval(0.05), evidence.interval(0.01)
    assert 0 <= lower <= low <= np.mean(hits / reports) <= high <= higher <= 1
    assert evidence.effective_size <= reports.sum() + 1e-9


@seeded(10)
@given(rate=SHARES)
def test_looking_after_every_site_errs_no_more_than_alpha(rate):
    """Follow every sequence of 100 sites exactly, and stop each at its first false claim."""
    going = np.array([1.0])
    for sites in range(1, 101):
        going = np.convolve(going, [1 - rate, rate])
        going *= [
            SiteEvidence(hits / sites, sites).p_value(rate) > 0.05 for hits in range(sites + 1)
        ]
    assert 1 - going.sum() <= 0.05
