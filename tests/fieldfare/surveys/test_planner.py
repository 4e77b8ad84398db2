from dataclasses import replace

import numpy as np
import pytest
import shapely
from affine import Affine
from scipy.spatial.distance import pdist

from fieldfare.errors import InputError
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.generalise import generalise
from fieldfare.rasters.grid import Grid
from fieldfare.surveys import planner
from fieldfare.surveys.design import Design
from fieldfare.surveys.planner import Ground, choose_sites

GRID = Grid("EPSG:32612", Affine(100, 0, 400_000, 0, -100, 4_500_000), 600, 100)
ROW, COLUMN = np.indices((GRID.height, GRID.width))


def raster(path, values):
    with cog_writer(path, GRID, dtype="uint8", nodata=255, categorical=True) as output:
        output.write(values.astype("uint8"), 1)
    return path


def cells(sites):
    return np.divmod(GRID.cells_at(sites["longitude"], sites["latitude"]), GRID.width)


@pytest.fixture
def ground(tmp_path):
    """The eastern quarter is suitable."""
    suitable = raster(tmp_path / "suitable.tif", COLUMN >= 450)
    return Ground(suitable, shapely.box(-180, -90, 180, 90), np.empty((0, 2)), 250)


def test_sites_are_suitable_reachable_unsearched_spread_and_seeded(ground, tmp_path):
    ground = replace(ground, access=raster(tmp_path / "road.tif", ROW))
    design = Design(sites=20, random_share=0, limit=49)
    first = choose_sites(ground, design)
    rows, columns = cells(first)
    assert (len(first), rows.max() <= 49, columns.min() >= 450) == (20, True, True)
    assert pdist(np.column_stack([rows, columns])).min() > 14
    assert first.equals(choose_sites(ground, design))
    assert not first.equals(choose_sites(ground, replace(design, seed=1)))
    assert cells(choose_sites(ground, replace(design, at_least=True)))[0].min() >= 49

    searched = replace(ground, searched=first[["longitude", "latitude"]].to_numpy())
    both = np.vstack([np.column_stack(cells(s)) for s in (first, choose_sites(searched, design))])
    assert pdist(both).min() > 2.5
    with pytest.raises(InputError, match="No place is left"):
        choose_sites(ground, replace(design, limit=-1))


def test_random_sites_follow_the_area_when_the_pool_overflows(ground, monkeypatch):
    monkeypatch.setattr(planner, "POOL", 4000)
    rows, columns = cells(choose_sites(ground, Design(sites=200, random_share=1)))
    assert np.mean(columns >= 450) == pytest.approx(0.25, abs=0.03)
    assert np.mean(columns >= 512) == pytest.approx(88 / 600, abs=0.03)
    assert np.mean(rows < 50) == pytest.approx(0.5, abs=0.05)


def test_a_lone_suitable_cell_is_no_site_within_the_public_habitat(ground, tmp_path):
    garden = (ROW == 50) & (COLUMN == 10)
    ground = replace(ground, suitable=raster(tmp_path / "lit.tif", (COLUMN >= 450) | garden))
    design = Design(sites=5, random_share=0)
    assert cells(choose_sites(ground, design))[1].min() == 10
    generalise(ground.suitable, blocks := tmp_path / "blocks.tif")
    assert cells(choose_sites(replace(ground, habitat=blocks), design))[1].min() >= 450


@pytest.mark.parametrize(
    "choice",
    [{"sites": 0}, {"sites": 2001}, {"random_share": np.nan}, {"seed": -1}, {"limit": np.inf}],
)
def test_an_impossible_design_is_refused(choice):
    with pytest.raises(InputError):
        Design(**choice)
