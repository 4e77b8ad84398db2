"""The island's coast and grid."""

from dataclasses import dataclass

import numpy as np
import shapely
from affine import Affine
from pyproj import Transformer
from rasterio.features import shapes
from rasterio.windows import Window
from shapely.geometry import shape

from fieldfare.rasters.area_grid import grid_for_boundary
from fieldfare.rasters.crs import WGS84
from fieldfare.rasters.footprint import Footprint
from fieldfare.rasters.grid import Grid
from fieldfare.simulation.fields import Field, Mask, noise

EXTENT_METRES = 75_000
# The open North Atlantic, hundreds of kilometres from any land.
OCEAN_CRS = "+proj=laea +lat_0=46 +lon_0=-36 +datum=WGS84 +units=m"
COAST_CELLS = 400


@dataclass(frozen=True)
class Island:
    boundary: shapely.Polygon  # in WGS84
    grid: Grid
    mapped: Mask  # cells that touch the boundary
    land: Mask  # cells whose centre is inside it
    x: Field
    y: Field

    @property
    def cell_size(self) -> float:
        return self.grid.transform.a

    def in_degrees(self, geometry: shapely.Geometry) -> shapely.Geometry:
        return _in_degrees(geometry, self.grid.crs)


def make_island(rng: np.random.Generator, side: int) -> Island:
    boundary = _in_degrees(_coast(rng), OCEAN_CRS)
    # The grid that a study area gets by default, so that aligning the layers changes no value.
    grid = grid_for_boundary(boundary, cell_size=round(EXTENT_METRES / side))
    mapped = Footprint(grid, boundary).mask(Window(0, 0, grid.width, grid.height))
    x, y = grid.centres(np.arange(mapped.size).reshape(mapped.shape))
    degrees = Transformer.from_crs(grid.crs, WGS84, always_xy=True).transform(x, y)
    return Island(boundary, grid, mapped, shapely.contains_xy(boundary, *degrees), x, y)


def _coast(rng: np.random.Generator) -> shapely.Polygon:
    """Flood a rough dome, and keep the largest piece of land."""
    x, y = np.meshgrid(*[np.linspace(-1, 1, COAST_CELLS)] * 2)
    radius = np.hypot(x, y)
    height = 0.27 * noise(rng, x.shape, smoothness=1.9) - radius - radius**12
    dry = height > np.quantile(height, 0.55)
    step = EXTENT_METRES / COAST_CELLS
    transform = Affine(step, 0, -EXTENT_METRES / 2, 0, -step, EXTENT_METRES / 2)
    pieces = [shape(piece) for piece, _ in shapes(dry.astype(np.uint8), dry, transform=transform)]
    outline = shapely.Polygon(max(pieces, key=shapely.area).exterior).simplify(step)
    return shapely.Polygon(outline.buffer(step, quad_segs=2).exterior)


def _in_degrees(geometry: shapely.Geometry, crs: str) -> shapely.Geometry:
    to_degrees = Transformer.from_crs(crs, WGS84, always_xy=True)
    # Six decimals are a tenth of a metre, and survive being written as text.
    return shapely.transform(
        geometry, lambda points: np.column_stack(to_degrees.transform(*points.T)).round(6)
    )
