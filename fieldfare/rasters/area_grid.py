"""Choosing a study area's equal-area grid."""

from math import ceil, floor, isfinite

import numpy as np
import shapely
from affine import Affine
from pyproj import CRS

from fieldfare.errors import InputError
from fieldfare.rasters.crs import metres_per_unit, parse_crs
from fieldfare.rasters.footprint import MARGIN_METRES, Footprint, project_boundary
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.ground_area import GroundArea

MAX_CELLS = 2_000_000_000
MIN_CELL_METRES = 1
MAX_AREA_ERROR = 0.02
CHOOSE_ANOTHER = "Leave out --crs for an equal-area grid, or name the area's UTM zone."


def grid_for_boundary(
    boundary: shapely.Geometry, *, cell_size: float, crs: str | None = None
) -> Grid:
    """Return a grid of square cells, `cell_size` metres wide, that covers a WGS84 boundary."""
    if not (isfinite(cell_size) and cell_size >= MIN_CELL_METRES):
        raise InputError(
            f"The cell size is in metres and must be at least {MIN_CELL_METRES}, not {cell_size:g}."
        )
    if boundary.is_empty:
        raise InputError("The boundary is empty.")
    grid_crs = parse_crs(crs) if crs else _centred_equal_area(boundary)
    if not grid_crs.is_projected:
        raise InputError(
            f"{grid_crs.name} is in degrees, so its cells would differ in area. {CHOOSE_ANOTHER}"
        )
    area = project_boundary(boundary, grid_crs)
    _check_keeps_area(area, grid_crs)

    unit = metres_per_unit(grid_crs)
    bounds = np.array(area.bounds) * unit
    if cell_size > (extent := max(bounds[2:] - bounds[:2])):
        raise InputError(
            f"Cells of {cell_size:,.0f} m are larger than the area, which is {extent:,.0f} m "
            "across. Choose a smaller cell size."
        )
    left, bottom = (floor((edge - MARGIN_METRES) / cell_size) for edge in bounds[:2])
    right, top = (ceil((edge + MARGIN_METRES) / cell_size) for edge in bounds[2:])
    width, height = right - left, top - bottom
    if width * height > MAX_CELLS:
        raise InputError(
            f"Cells of {cell_size:g} m make a grid of {width * height:,} cells, and the limit is "
            f"{MAX_CELLS:,}. Choose a larger cell size or a smaller area."
        )
    side = cell_size / unit
    return Grid(
        grid_crs.to_string(), Affine(side, 0, left * side, 0, -side, top * side), width, height
    )


def count_cells(grid: Grid, boundary: shapely.Geometry) -> int:
    """Count the cells that touch the boundary."""
    footprint = Footprint(grid, boundary)
    return sum(int(np.count_nonzero(footprint.mask(window))) for window in grid.windows())


def _centred_equal_area(boundary: shapely.Geometry) -> CRS:
    # Directions from the Earth's centre have no break at the antimeridian or the poles.
    longitude, latitude = np.radians(shapely.get_coordinates(shapely.segmentize(boundary, 1))).T
    directions = np.column_stack(
        [
            np.cos(latitude) * np.cos(longitude),
            np.cos(latitude) * np.sin(longitude),
            np.sin(latitude),
        ]
    )
    x, y, z = centre = directions.min(axis=0) + directions.max(axis=0)
    if (directions @ centre <= 0).any():
        raise InputError(
            "The boundary spans more than a hemisphere. "
            "Pass --crs with a world equal-area projection, such as EPSG:6933."
        )
    lon_0, lat_0 = np.degrees([np.arctan2(y, x), np.arctan2(z, np.hypot(x, y))])
    return CRS(f"+proj=laea +lat_0={lat_0:.2f} +lon_0={lon_0:.2f} +datum=WGS84 +units=m")


def _check_keeps_area(area: shapely.Geometry, crs: CRS) -> None:
    vertices = shapely.get_coordinates(area)
    if not np.isfinite(vertices).all():
        raise InputError(f"The boundary lies outside the range of {crs.name}. {CHOOSE_ANOTHER}")
    x, y = np.vstack([vertices[:: len(vertices) // 2000 + 1], *area.centroid.coords]).T
    unit_cells = GroundArea(Grid(crs.to_wkt(), Affine.identity(), 1, 1))
    ratios = metres_per_unit(crs) ** 2 / unit_cells.at(x, y)
    error = np.nanmax(np.abs(ratios - 1))
    if not error <= MAX_AREA_ERROR:
        raise InputError(
            f"{crs.name} distorts areas inside this boundary by up to {error:.1%}, and the limit "
            f"is {MAX_AREA_ERROR:.0%}. {CHOOSE_ANOTHER}"
        )
