import numpy as np
import pytest
import shapely
from pyproj import CRS, Geod

from fieldfare.errors import InputError
from fieldfare.rasters.area_grid import count_cells, grid_for_boundary
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import OFF_GRID

UTAH = shapely.box(-114, 37, -109, 42)
FIJI = shapely.box(177, -19, 180, -16) | shapely.box(-180, -19, -178, -16)
ARCTIC = shapely.box(-180, 86, 180, 90)
RING = shapely.Point(5, 60).buffer(2) - shapely.Point(5, 60).buffer(1)


@pytest.mark.parametrize(
    ("boundary", "crs"),
    [(UTAH, None), (UTAH, "EPSG:26912"), (UTAH, "EPSG:5070"), (UTAH, "EPSG:3566")]
    + [(boundary, None) for boundary in (FIJI, ARCTIC, RING)],
    ids=["default", "utm", "albers", "feet", "antimeridian", "pole", "hole"],
)
def test_the_cells_hold_every_point_of_the_boundary_and_little_more(boundary, crs):
    grid = grid_for_boundary(boundary, cell_size=800, crs=crs)
    outline = shapely.orient_polygons(boundary.segmentize(0.003))
    km2 = Geod(ellps="WGS84").geometry_area_perimeter(outline)[0] / 1e6
    assert 1 < count_cells(grid, boundary) * 0.8**2 / km2 < 1.02
    assert max(grid.width, grid.height) < 1200

    footprint, inside = Footprint(grid, boundary), np.zeros((grid.height, grid.width), bool)
    for window in grid.windows(200):
        inside[window.toslices()] = footprint.mask(window)
    assert inside.sum() == count_cells(grid, boundary)
    cells = grid.cells_at(*shapely.get_coordinates(outline).T)
    assert OFF_GRID not in cells
    assert inside.ravel()[cells].all()


def test_the_default_is_equal_area():
    projection = CRS(grid_for_boundary(UTAH, cell_size=1000).crs).coordinate_operation
    assert projection.method_name == "Lambert Azimuthal Equal Area"


def test_an_islet_smaller_than_a_cell_counts():
    islets = shapely.box(0, 0, 1e-4, 1e-4) | shapely.box(0.3, 0.3, 0.3001, 0.3001)
    assert count_cells(grid_for_boundary(islets, cell_size=1000), islets) == 2


@pytest.mark.parametrize(
    ("cell_size", "crs", "message"),
    [
        (0, None, "at least 1"),
        (-30, None, "at least 1"),
        (0.01, None, "in metres"),
        (float("nan"), None, "at least 1"),
        (1e7, None, "larger than the area"),
        (2, None, "the limit is 2,000,000,000"),
        (1000, "EPSG:4326", "in degrees"),
        (1000, "EPSG:3857", "distorts areas"),
        (1000, "EPSG:32617", "distorts areas"),
        (1000, "Utah", "not a known coordinate system"),
    ],
)
def test_bad_grids_are_refused(cell_size, crs, message):
    with pytest.raises(InputError, match=message):
        grid_for_boundary(UTAH, cell_size=cell_size, crs=crs)


def test_the_world_needs_a_world_projection():
    world = shapely.box(-180, -60, 180, 80)
    with pytest.raises(InputError, match="EPSG:6933"):
        grid_for_boundary(world, cell_size=100_000)
    assert grid_for_boundary(world, cell_size=100_000, crs="EPSG:6933").width == 348
