"""Spatial thinning, so that one well-searched patch does not count a hundred times."""

import numpy as np
from numpy.typing import NDArray
from pyproj import CRS, Transformer
from scipy.spatial import KDTree

from fieldfare.rasters.grid import Grid

_GEOCENTRIC = "EPSG:4978"


def thin(cells: NDArray[np.int64], grid: Grid, metres: float, seed: int) -> NDArray[np.int64]:
    """Visit the cells in a random order, and keep each that has no kept cell within `metres`."""
    if not metres or not cells.size:
        return cells
    to_space = Transformer.from_crs(CRS(grid.crs).to_3d(), _GEOCENTRIC, always_xy=True)
    points = np.column_stack(to_space.transform(*grid.centres(cells), np.zeros(cells.size)))
    tree, kept = KDTree(points), np.ones(cells.size, dtype=bool)
    for index in np.random.default_rng(seed).permutation(cells.size):
        if kept[index]:
            kept[tree.query_ball_point(points[index], metres)] = False
            kept[index] = True
    return cells[kept]
