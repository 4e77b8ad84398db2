"""Fixed world grids of square cells of one area, and how many of them a taxon occupies.

A grid is rings of latitude one cell high, each cut into as many cells as fit. So a cell is square
at any latitude, and a new record can never lower a count, as it can if the grid follows the points.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from fieldfare.ranges.globe import RADIUS_KM, Floats, Integers, Places, true_latitude

AOO_CELL_KM = 2
LOCATION_CELL_KM = 10
# Each moves the grid south and west by this share of a cell.
SHIFTS = (0.125, 0.375, 0.625, 0.875)


class Grid(NamedTuple):
    step: float  # a ring's height in radians
    shift: float
    edges: Floats  # latitudes on the sphere, in radians; one more than the rings
    columns: Integers  # cells in each ring


@cache
def grid_of(km: float, shift: float) -> Grid:
    step = km / RADIUS_KM
    rings = int(np.pi / step + shift) + 1
    edges = np.clip((np.arange(rings + 1) - shift) * step, 0, np.pi) - np.pi / 2
    cells = 2 * np.pi * np.diff(np.sin(edges)) / step**2
    return Grid(step, shift, edges, np.maximum(np.rint(cells), 1).astype(np.int64))


def fewest_cells(places: Places, km: float) -> tuple[int, Grid]:
    """Return the occupied cells on the placement that gives fewest, as the Red List asks."""
    columns = _placements(km)
    step = km / RADIUS_KM
    count, best = _fewest(places.turns, places.from_pole, step, columns)
    return count, grid_of(km, SHIFTS[best])


def cells_of(places: Places, grid: Grid) -> Integers:
    """Return each place's cell, as its ring times 65,536 plus its column."""
    return _cells(places.turns, places.from_pole, grid.step, grid.shift, grid.columns)


def cell_bounds(cells: Integers, grid: Grid) -> Floats:
    """Return west, south, east and north. West is below -180 for a cell on the antimeridian."""
    rings, width = cells >> 16, 360 / grid.columns[cells >> 16]
    west = ((cells & 0xFFFF) - grid.shift) * width - 180
    south, north = true_latitude(grid.edges[rings]), true_latitude(grid.edges[rings + 1])
    return np.column_stack([west, south, west + width, north])


@cache
def _placements(km: float) -> Integers:
    rings = [grid_of(km, shift).columns for shift in SHIFTS]
    return np.stack([np.resize(columns, len(rings[-1])) for columns in rings])


@njit(cache=True, nogil=True)
def _cells(
    turns: Floats, from_pole: Floats, step: float, shift: float, columns: Integers
) -> Integers:
    cells = np.empty(len(turns), np.int64)
    for index in range(len(turns)):
        ring = int(from_pole[index] / step + shift)
        column = int(turns[index] * columns[ring] + shift)
        cells[index] = ring << 16 | (column if column < columns[ring] else 0)
    return cells


@njit(cache=True, nogil=True)
def _fewest(turns: Floats, from_pole: Floats, step: float, columns: Integers) -> tuple[int, int]:
    fewest, best = len(turns) + 1, 0
    # Places come ring by ring, so it is enough to know the last ring seen in each column.
    last_ring = np.empty(1 << 16, np.int32)
    for placement in range(len(SHIFTS)):
        cells = _cells(turns, from_pole, step, SHIFTS[placement], columns[placement])
        for cell in cells:
            last_ring[cell & 0xFFFF] = -1
        count = 0
        for cell in cells:
            count += last_ring[cell & 0xFFFF] != cell >> 16
            last_ring[cell & 0xFFFF] = cell >> 16
        if count < fewest:
            fewest, best = count, placement
    return fewest, best
