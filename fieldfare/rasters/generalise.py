"""A coarse copy of a yes-or-no raster, in which no single cell can be made out."""

import math
from pathlib import Path

import numpy as np
from affine import Affine
from pyproj import CRS
from rasterio.windows import Window

from fieldfare.rasters.cog import cog_writer
from fieldfare.rasters.crs import metres_per_unit
from fieldfare.rasters.grid import Grid
from fieldfare.rasters.source import open_raster, read_values

SMALLEST_SIDE_M = 500
SMALLEST_SIDE_CELLS = 4
SMALLEST_SHARE = 0.25
FEWEST_CELLS = 4
NODATA = 255


def generalise(source: Path, destination: Path) -> None:
    """Write blocks that are 1 where enough of their cells are."""
    with open_raster(source) as fine:
        grid = Grid.of(fine)
        cell_m = math.sqrt(abs(grid.transform.determinant)) * metres_per_unit(CRS(grid.crs))
        side = max(SMALLEST_SIDE_CELLS, math.ceil(SMALLEST_SIDE_M / cell_m))
        starts = np.arange(0, grid.width, side)
        blocks = np.empty((math.ceil(grid.height / side), len(starts)), np.uint8)
        for row, top in enumerate(range(0, grid.height, side)):
            strip = Window(0, top, grid.width, min(side, grid.height - top))
            values = read_values(fine, strip, dtype=np.float32)
            mapped = np.add.reduceat((~np.isnan(values)).sum(axis=0), starts)
            ones = np.add.reduceat((values == 1).sum(axis=0), starts)
            is_enough = ones >= np.maximum(FEWEST_CELLS, SMALLEST_SHARE * mapped)
            blocks[row] = np.where(mapped > 0, is_enough, NODATA)
    coarse = Grid(grid.crs, grid.transform @ Affine.scale(side), len(starts), len(blocks))
    with cog_writer(destination, coarse, dtype="uint8", nodata=NODATA, categorical=True) as output:
        output.write(blocks, 1)
