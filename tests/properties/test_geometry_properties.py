"""Boundaries, grids and ranges anywhere on the globe, against geodesics from PROJ."""

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from pyproj import Geod, Transformer

from fieldfare.ranges.table import range_table
from fieldfare.rasters.area_grid import grid_for_boundary
from fieldfare.rasters.grid import OFF_GRID
from fieldfare.rasters.ground_area import GroundArea
from fieldfare.vectors import read_boundary
from tests.support.examples import seeded

WGS84 = Geod(ellps="WGS84")
LONGITUDES = st.one_of(st.floats(-180, 180), st.floats(179, 180))
CENTRES = st.tuples(LONGITUDES, st.floats(-80, 80))
# Each is a bearing and a distance in km.
OFFSETS = st.lists(st.tuples(st.integers(0, 359), st.integers(0, 500)), min_size=1, max_size=12)


def around(centre, bearings, km):
    starts = np.tile(centre, (len(bearings), 1)).T
    return WGS84.fwd(*starts, np.array(bearings, float), 1000 * np.array(km, float))[:2]


def range_of(x, y):
    return range_table(["a"] * len(x), x, y).loc["a"]


@seeded(20)
@given(centre=CENTRES, km=st.integers(5, 300), clockwise=st.booleans())
def test_a_boundary_keeps_its_area_and_its_grid_holds_it(tmp_path, centre, km, clockwise):
    bearings = np.arange(0, 360, 5)[:: 1 if clockwise else -1]
    x, y = around(centre, bearings, [km] * len(bearings))
    (tmp_path / "a.json").write_text(shapely.to_geojson(shapely.Polygon(np.column_stack([x, y]))))
    boundary = read_boundary(tmp_path / "a.json")
    assert boundary.is_valid
    area = sum(abs(WGS84.geometry_area_perimeter(part)[0]) for part in boundary.geoms)
    assert area == pytest.approx(abs(WGS84.polygon_area_perimeter(x, y)[0]), rel=1e-3)

    grid = grid_for_boundary(boundary, cell_size=2000)
    cells = grid.cells_at(x, y)
    assert OFF_GRID not in cells
    middles = Transformer.from_crs(grid.crs, 4326, always_xy=True).transform(*grid.centres(cells))
    assert WGS84.inv(x, y, *middles)[2].max() < 2000 / np.sqrt(2) * 1.01
    rows, columns = np.divmod(cells, grid.width)
    assert GroundArea(grid).at(columns, rows) == pytest.approx(2000**2, rel=1e-3)


@seeded(40)
@given(centre=CENTRES, offsets=OFFSETS, data=st.data())
def test_a_range_ignores_order_and_repeats(centre, offsets, data):
    x, y = around(centre, *zip(*offsets, strict=True))
    order = data.draw(st.permutations([*range(len(x))] * 2))
    measures = ["eoo_km2", "aoo_km2", "locations", "subpopulations"]
    once, twice = range_of(x, y)[measures], range_of(x[order], y[order])[measures]
    assert twice.tolist() == pytest.approx(once.tolist())
    assert 4 <= once.aoo_km2 <= min(4 * len(x), once.eoo_km2)


@seeded(40)
@given(centre=CENTRES, bearings=st.sets(st.integers(0, 35), min_size=3), inner=OFFSETS)
def test_a_hull_has_the_geodesic_area_whatever_lies_inside(centre, bearings, inner):
    bearings = sorted({10 * bearing for bearing in bearings} | {0, 120, 240})
    x, y = around(centre, bearings, [1100] * len(bearings))
    inside = around(centre, *zip(*inner, strict=True))
    found = range_of(np.append(x, inside[0]), np.append(y, inside[1]))
    expected = abs(WGS84.polygon_area_perimeter(x, y)[0]) / 1e6
    assert found.eoo_km2 == pytest.approx(expected, rel=1e-3)
