import numpy as np
import pytest

from fieldfare.suitability.folds import random_folds, spatial_folds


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
