from dataclasses import replace

import numpy as np
import pytest

from fieldfare.suitability.cutoffs import threshold_holding
from fieldfare.suitability.folds import both_folds, random_folds, site_votes, spatial_folds
from fieldfare.suitability.settings import Settings


@pytest.fixture
def rows_with(make_rows):
    def make(presences):
        cells = np.concatenate([presences, np.arange(10_000)])
        return make_rows({"layer": cells}, np.arange(cells.size) < len(presences), cells=cells)

    return make


def test_random_folds_share_presences_evenly_and_keep_a_cell_together(rows_with):
    presences = np.arange(30) * 300
    folds = random_folds(rows_with(presences), 10, np.random.default_rng(0))
    assert np.bincount(folds[:30]).tolist() == [3] * 10
    np.testing.assert_array_equal(folds[:30], folds[30:][presences])


def test_spatial_folds_keep_neighbours_together(rows_with):
    rng = np.random.default_rng(0)
    folds = spatial_folds(rows_with(rng.choice(10_000, 500, replace=False)), 5, rng)
    assert np.mean(np.diff(folds[500:].reshape(100, 100)) == 0) > 0.89
    assert np.ptp(np.bincount(folds[:500])) <= 3


def test_one_tight_cluster_still_reaches_every_spatial_fold(rows_with):
    cluster = (np.arange(6)[:, None] * 100 + np.arange(6)).ravel()
    folds = spatial_folds(rows_with(cluster), 5, np.random.default_rng(0))
    assert set(folds[:36]) == set(folds[36:]) == set(range(5))


@pytest.fixture
def patch_and_strays(make_rows):
    """100 presences a metre apart and 20 far apart, among background across 10 km."""
    rows = make_rows({"layer": np.arange(1120)}, np.arange(1120) < 120)
    x, y = np.random.default_rng(0).uniform(0, 10_000, (2, 1120))
    x[:100], y[:100] = 5040 + np.arange(100) % 10, 5040 + np.arange(100) // 10
    return replace(rows, x=x, y=y)


def test_random_folds_hold_a_site_out_whole(patch_and_strays):
    folds = both_folds(patch_and_strays, Settings())[0]
    assert len(set(folds[:100])) == 1
    assert set(folds[:120]) == set(range(10))


def test_one_patch_does_not_outvote_the_outlying_finds(patch_and_strays):
    votes = site_votes(patch_and_strays)
    assert (votes[:100].sum(), votes[100:].tolist()) == (pytest.approx(1), [1] * 20)
    scores = np.float32([*[90] * 100, *range(20, 0, -1)])
    assert threshold_holding(0.9, scores, np.ones(120)) == 13
    assert threshold_holding(0.9, scores, votes) == 3  # 19 of the 21 sites
    scores[:100] = 0
    assert threshold_holding(0.9, scores, votes) == 0
