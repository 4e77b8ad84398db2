"""A map's habitat on one piece of land."""

import math
from pathlib import Path

import numpy as np
import shapely
from affine import Affine
from numpy.typing import NDArray
from pyproj import CRS, Geod
from rasterio.windows import Window

from fieldfare.cleaning.sphere import Points
from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.drawing import CODES
from fieldfare.rasters.footprint import EDGE_PIECE_DEGREES, Footprint, project_boundary
from fieldfare.rasters.grid import Grid, apply_affine
from fieldfare.rasters.sampling import values_at
from fieldfare.rasters.source import open_raster, read_values

POINTS = 40_000
FEWEST_IN_A_PARCEL = 16
# A thin parcel fills little of its box. Its lattice is made finer, by up to this factor.
MOST_REFINEMENT = 25


def ground_km2(shape: shapely.Geometry) -> float:
    outline = shapely.orient_polygons(shapely.segmentize(shape, EDGE_PIECE_DEGREES))
    return abs(Geod(ellps="WGS84").geometry_area_perimeter(outline)[0]) / 1e6


class Lattice:
    """Points that each stand for some `km2` of the land, be it part of a cell or a million."""

    def __init__(self, land: shapely.Geometry) -> None:
        parcels = [part for part in shapely.get_parts(land) if part.area]
        places = [_inside(parcel, POINTS * parcel.area / land.area) for parcel in parcels]
        widths = [np.cos(np.radians(points[:, 1])) for points in places]
        self.places: Points = np.concatenate(places)
        self.km2 = np.concatenate(
            [ground_km2(p) * width / width.sum() for p, width in zip(parcels, widths, strict=True)]
        )
        self._cells: dict[Grid, NDArray[np.int64]] = {}

    def values(self, raster: Path) -> NDArray[np.float64]:
        with open_raster(raster) as dataset:
            grid = Grid.of(dataset)
            if grid not in self._cells:
                self._cells[grid] = grid.cells_at(*self.places.T)
            return values_at(dataset, self._cells[grid])


def _inside(parcel: shapely.Polygon, count: float) -> Points:
    west, south, east, north = parcel.bounds
    refinement = min((east - west) * (north - south) / parcel.area, MOST_REFINEMENT)
    side = math.ceil(math.sqrt(max(count, FEWEST_IN_A_PARCEL) * refinement))
    steps = (np.arange(side) + 0.5) / side
    x, y = np.meshgrid(west + steps * (east - west), south + steps * (north - south))
    points = np.column_stack([x.ravel(), y.ravel()])
    points = points[shapely.contains_xy(parcel, points)]
    return points if len(points) else shapely.get_coordinates(parcel.point_on_surface())


def clip(raster: Path, land: shapely.Geometry, destination: Path) -> None:
    """Write the cells of a yes-or-no raster that touch the land, which must lie on its grid."""
    with open_raster(raster) as source:
        whole = Grid.of(source)
        outline = shapely.get_coordinates(project_boundary(land, CRS(whole.crs)))
        corners = np.column_stack(apply_affine(~whole.transform, *outline.T))
        last = whole.width - 1, whole.height - 1
        left, top = map(int, np.clip(corners.min(axis=0), 0, last))
        right, bottom = map(int, np.clip(corners.max(axis=0), 0, last))
        origin = whole.transform @ Affine.translation(left, top)
        part = Grid(whole.crs, origin, right - left + 1, bottom - top + 1)
        footprint = Footprint(part, land)
        with cog_writer(destination, part, **vars(CODES)) as output:
            for to in part.windows():
                window = Window(to.col_off + left, to.row_off + top, to.width, to.height)
                values = read_values(source, window, dtype=np.float32)
                is_kept = footprint.mask(to) & ~np.isnan(values)
                cells = np.where(is_kept, values, CODES.nodata).astype(CODES.dtype)
                output.write(cells, 1, window=to)
