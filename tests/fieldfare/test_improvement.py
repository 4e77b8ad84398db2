from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from affine import Affine
from scipy.stats import binomtest

from fieldfare.field_test.criteria import Criteria
from fieldfare.improvement.change import MapChange, map_change
from fieldfare.improvement.drivers import drivers
from fieldfare.improvement.paired import compare, mcnemar
from fieldfare.improvement.promotion import proof
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.grid import Grid

FROM_R = pd.read_csv(Path(__file__).parents[1] / "reference/scores.csv", index_col="name")["value"]


def test_mcnemar_matches_r():
    corrected = mcnemar(15, 5, exact_below=0)
    assert corrected["statistic"] == pytest.approx(FROM_R["mcnemar_15_5_statistic"])
    assert corrected["p_value"] == pytest.approx(FROM_R["mcnemar_15_5_p"])
    assert mcnemar(15, 5)["p_value"] == pytest.approx(FROM_R["mcnemar_15_5_exact_p"])


def test_mcnemar_is_exact_under_25_discordant_pairs():
    assert mcnemar(7, 17)["p_value"] == pytest.approx(binomtest(7, 24).pvalue)
    assert not mcnemar(8, 17)["exact"]
    assert mcnemar(0, 0)["p_value"] == mcnemar(20, 20)["p_value"] == 1


def test_one_patch_has_one_vote():
    pairs = pd.DataFrame({"site": [0] * 1000 + [1], "old": False, "new": True})
    figures = compare(pairs, old_share=0.2, new_share=0.2, alpha=0.05)
    assert figures["by_report"]["p_value"] < 1e-9
    assert (figures["by_site"]["gained"], figures["catches"]) == (2, "unclear")


def share_promoted(old_rate, new_rate, runs):
    """600 reports cluster on 100 sites, where each map is right or wrong throughout; 12 looks."""
    rng, promoted = np.random.default_rng(0), 0
    for _ in range(runs):
        weights = rng.lognormal(size=100)
        site = rng.choice(100, 600, p=weights / weights.sum())
        old, new = ((rng.random(100) < rate)[site] for rate in (old_rate, new_rate))
        pairs = pd.DataFrame({"site": site, "old": old, "new": new})
        looks = (proof(pairs[:seen], Criteria()) for seen in range(50, 601, 50))
        promoted += any(look["state"] == "proven" for look in looks)
    return promoted / runs


def test_repeated_looks_seldom_promote_an_equal_map_and_usually_a_better_one():
    assert share_promoted(0.7, 0.7, runs=200) <= 0.05
    assert share_promoted(0.6, 0.9, runs=50) >= 0.9


def test_the_forest_finds_a_planted_driver_and_explains_no_noise():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((60, 4)), columns=["auc", "reporters", "tss", "sites"])
    table = table.assign(constant=1, absent=None)
    found = drivers(table, 0.5 + 0.4 * table["reporters"])
    first, *others = found["predictors"]
    assert (first["name"], first["importance"], len(others)) == ("reporters", 1, 3)
    assert np.ptp(first["partial_dependence"]["rates"]) > 0.15
    assert found["variance_explained"] > 0.6
    assert drivers(table, pd.Series(rng.random(60)))["variance_explained"] < 0.15


def test_maps_on_different_grids_are_compared_and_cut_to_equal_area(tmp_path):
    fine = Grid("EPSG:32612", Affine(100, 0, 500_000, 0, -100, 4_500_000), 4, 4)
    coarse = Grid(fine.crs, fine.transform @ Affine.scale(2), 2, 2)
    suitability = np.arange(16).reshape(4, 4) / 16
    for name, grid, values in (
        ("old/suitable", coarse, [[1, 0], [0, np.nan]]),
        ("new/suitable", fine, suitability >= 0.25),
        ("new/suitability", fine, suitability),
    ):
        with cog_writer(tmp_path / f"{name}.tif", grid, dtype="float32", nodata=np.nan) as raster:
            raster.write(np.array(values, "float32"), 1)
    change = map_change(tmp_path / "old", tmp_path / "new", fine, tmp_path)
    assert change == MapChange(lost=2, gained=6, kept=2, equal_area_above=7 / 16)
