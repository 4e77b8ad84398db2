import json

import numpy as np
import pandas as pd
import pytest
import shapely
from shapely.geometry import shape

from fieldfare.rasters.area_grid import count_cells, grid_for_boundary
from fieldfare.rasters.stack import Layer, LayerStack
from fieldfare.simulation import simulate
from fieldfare.vectors import read_boundary, read_regions


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return simulate(tmp_path_factory.mktemp("island"), side=120)


@pytest.fixture(scope="module")
def stack(scenario):
    with LayerStack(Layer(path.stem, path) for path in scenario.layers) as stack:
        yield stack


@pytest.fixture(scope="module")
def records(scenario):
    return pd.read_csv(scenario.records, parse_dates=["date"])


def layers_at(stack, cells):
    return pd.DataFrame(stack.sample(cells), columns=[layer.name for layer in stack.layers])


def test_a_seed_gives_the_same_files(scenario, tmp_path):
    again = simulate(tmp_path / "again", side=120)
    other = simulate(tmp_path / "other", side=120, seed=2)
    assert again.pending == scenario.pending
    assert again.records.read_text() == scenario.records.read_text() != other.records.read_text()
    assert again.layers[0].read_bytes() == scenario.layers[0].read_bytes()


def test_layers_and_districts_fill_the_island(scenario, stack):
    boundary = read_boundary(scenario.boundary)
    grid = grid_for_boundary(boundary, cell_size=scenario.cell_size)
    assert grid.matches(stack.grid)
    assert len(stack.random_cells(10**6, seed=0)) == count_cells(grid, boundary)
    districts = list(read_regions(scenario.regions).values())
    assert len(districts) == 8
    assert shapely.area(districts).sum() == pytest.approx(boundary.area)


def test_climate_and_roads_follow_the_terrain(scenario, stack):
    cells = stack.random_cells(5000, seed=0)
    island, x = layers_at(stack, cells), stack.grid.centres(cells)[0]
    assert np.polyfit(island.elevation, island.temperature, 1)[0] == pytest.approx(-0.0065, rel=0.1)
    assert island.rain[x < 0].mean() > 1.3 * island.rain[x > 0].mean()
    assert island.slope[island.road_distance == 0].mean() < 0.7 * island.slope.mean()
    roads = [shape(road["geometry"]) for road in json.loads(scenario.roads.read_text())["features"]]
    assert shapely.union_all(roads).buffer(0.001).geom_type == "Polygon"


def test_reports_are_on_land_near_roads_in_season_and_in_the_niche(scenario, stack, records):
    assert shapely.contains_xy(
        read_boundary(scenario.boundary), records.longitude, records.latitude
    ).all()
    found = layers_at(stack, stack.grid.cells_at(records.longitude, records.latitude))
    island = layers_at(stack, stack.random_cells(5000, seed=0))
    assert found.road_distance.median() < island.road_distance.median() / 2
    for species in scenario.species:
        own = records.taxon == species.name
        assert records.date[own].dt.month.between(*species.season).all()
        assert species.niche(found[own]).mean() > 1.5 * species.niche(island).mean()


def test_the_table_has_the_flaws_of_a_real_one(scenario, records):
    assert " ".join(records) == (
        "id taxon common_name group longitude latitude date accuracy_m observer status"
    )
    assert records.id.is_unique
    assert records.date.max().year == 2025
    assert records.observer.str.fullmatch(r"Volunteer \d\d").all()
    for flawed in (
        records.duplicated(["taxon", "longitude", "latitude", "date"]),
        records.accuracy_m > scenario.cell_size,
        records.status == "unverified",
    ):
        assert 0 < flawed.mean() < 0.1


def test_the_rare_species_has_few_early_reports(scenario, records):
    early = records[records.date.dt.date <= scenario.cutoff]
    assert 5 <= (early.taxon == scenario.rare).sum() < 30


def test_pending_sightings_are_recent_and_new(scenario, records):
    assert len(scenario.pending) == 18
    known = set(zip(records.longitude, records.latitude, strict=True))
    for sighting in scenario.pending:
        assert sighting.date > scenario.retrain_cutoff
        assert (sighting.longitude, sighting.latitude) not in known
