"""Fixed world grids of square cells of one area, and how many of them a taxon occupies.

A grid is rings of latitude one cell high, each cut into as many cells as fit. So a cell is square
at any latitude, and a new record can never lower a count, as it can if the grid follows the points.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from fieldfare.ranges.globe import RADIUS_KM, Floats, Integers, Places, kernel, true_latitude

AOO_CELL_KM, LOCATION_CELL_KM = 2.0, 10.0
# Each moves the grid south and west by this share of a cell.
SHIFTS = (0.125, 0.375, 0.625, 0.875)


class Grid(NamedTuple):
    shift: float
    edges: Floats  # latitudes on the sphere, in radians; one more than the rings
    columns: Integers  # cells in each ring


@cache
def grid_of(km: float, shift: float) -> Grid:
    step = km / RADIUS_KM
    rings = int(np.pi / step + shift) + 1
    edges = np.clip((np.arange(rings + 1) - shift) * step, 0, np.pi) - np.pi / 2
    cells = 2 * np.pi * np.diff(np.sin(edges)) / step**2
    return Grid(shift, edges, np.maximum(np.rint(cells), 1).astype(np.int64))


def occupied_cells(places: Places, km: float) -> Floats:
    """Return the west, south, east and north of each cell that `fewest_cells` counts.

    West is below -180 for a cell on the antimeridian.
    """
    grid = grid_of(km, SHIFTS[fewest_cells(places, km, placements(km))[1]])
    cells = np.unique(cells_of(places, km, grid.shift, grid.columns))
    rings, width = cells >> 16, 360 / grid.columns[cells >> 16]
    west = ((cells & 0xFFFF) - grid.shift) * width - 180
    south, north = true_latitude(grid.edges[rings]), true_latitude(grid.edges[rings + 1])
    return np.column_stack([west, south, west + width, north])


@cache
def placements(km: float) -> Integers:
    """Return the `columns` of the grid at each shift."""
    rings = [grid_of(km, shift).columns for shift in SHIFTS]
    return np.stack([np.resize(columns, len(rings[-1])) for columns in rings])


@kernel
def cells_of(places: Places, km: float, shift: float, columns: Integers) -> Integers:
    """Return each place's cell, as its ring times 65,536 plus its column."""
    turns, from_pole, rings_per_radian = places.turns, places.from_pole, RADIUS_KM / km
    cells = np.empty(len(turns), np.int64)
    for index in range(len(turns)):
        ring = int(from_pole[index] * rings_per_radian + shift)
        column = int(turns[index] * columns[ring] + shift)
        cells[index] = ring << 16 | (column if column < columns[ring] else 0)
    return cells


@kernel
def fewest_cells(places: Places, km: float, columns: Integers) -> tuple[int, int]:
    """Return the fewest occupied cells on any placement, as the Red List asks, and which it is."""
    fewest, best = len(places.turns) + 1, 0
    # Places come ring by ring, so it is enough to know the last ring seen in each column.
    last_ring = np.empty(1 << 15, np.int16)
    for placement in range(len(SHIFTS)):
        cells = cells_of(places, km, SHIFTS[placement], columns[placement])
        for cell in cells:
            last_ring[cell & 0xFFFF] = -1
        count = 0
        for cell in cells:
            count += last_ring[cell & 0xFFFF] != cell >> 16
            last_ring[cell & 0xFFFF] = cell >> 16
        if count < fewest:
            fewest, best = count, placement
    return fewest, best
