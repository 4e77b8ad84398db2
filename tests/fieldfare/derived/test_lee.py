from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from fieldfare.derived import comparison
from fieldfare.derived.lee import BOTH_HIGH, BOTH_LOW, NO_LINK, Lee
from fieldfare.errors import InputError
from tests.fieldfare.derived.conftest import read, smooth, write

ISLAND = np.hypot(*np.mgrid[-1:1:60j, -1:1:60j]) < 1


def unrelated(seed):
    rng = np.random.default_rng(seed)
    return [np.where(ISLAND, smooth(rng, ISLAND.shape, 3), np.nan) for _ in range(2)]


def test_lee_matches_spdep():
    cells = pd.read_csv(Path(__file__).parents[2] / "reference/lee.csv")
    lee = Lee(*(cells.pivot(index="row", columns="column", values=name) for name in "ab"))
    np.testing.assert_allclose(lee.local, cells["local_l"], atol=1e-6)
    assert lee.overall == pytest.approx(0.17105408, abs=1e-7)


def test_shifts_flag_a_twentieth_of_unrelated_smooth_maps_and_shuffles_far_more():
    tests = [Lee(*unrelated(seed)).shift_test() for seed in range(20)]
    assert np.mean([test.links != NO_LINK for test in tests]) == pytest.approx(0.05, abs=0.01)
    assert sum(test.p_value <= 0.05 for test in tests) <= 3
    assert np.mean(Lee(*unrelated(0)).permutation_test().links != NO_LINK) > 0.4


def test_shuffles_flag_a_twentieth_of_white_noise():
    lee = Lee(*np.random.default_rng(0).normal(size=(2, 60, 60)))
    assert np.mean(lee.permutation_test().links != NO_LINK) == pytest.approx(0.05, abs=0.015)


def test_related_maps_stand_out():
    field, noise = unrelated(1)
    test = Lee(field, field + 0.3 * noise).shift_test()
    assert test.p_value < 0.05
    assert np.isin(test.links, [BOTH_HIGH, BOTH_LOW]).mean() > 0.1
    assert (field[ISLAND][test.links == BOTH_HIGH] > 0).all()


def test_a_constant_map_is_refused():
    with pytest.raises(InputError, match="second map has one value"):
        Lee(np.eye(5), np.ones((5, 5)))


def test_averaging_runs_across_windows(tmp_path, monkeypatch):
    maps = np.random.default_rng(0).random((2, 9, 519)).astype(np.float32)
    maps[:, 0, 0] = np.nan
    paths = [write(tmp_path / f"{index}.tif", values) for index, values in enumerate(maps)]
    monkeypatch.setattr(comparison, "MOST_CELLS", 600)
    with pytest.raises(InputError, match="3 times as wide"):
        comparison.compare_maps(*paths, tmp_path)
    comparison.compare_maps(*paths, tmp_path, factor=3)
    expected = Lee(*np.nanmean(maps.reshape(2, 3, 3, 173, 3), axis=(2, 4)))
    np.testing.assert_allclose(read(tmp_path / "lee.tif").ravel(), expected.local, atol=1e-5)
