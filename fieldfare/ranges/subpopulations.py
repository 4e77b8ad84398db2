"""Groups of places whose 5 km circles touch."""

from functools import cache

import numpy as np
from numba import njit

from fieldfare.ranges.globe import RADIUS_KM, Floats, Integers, Places
from fieldfare.ranges.grid import cells_of, grid_of

RADIUS_OF_CIRCLES_KM = 5
_LINK = 2 * RADIUS_OF_CIRCLES_KM / RADIUS_KM
_CHORD_SQUARED = (2 * np.sin(_LINK / 2)) ** 2
_FEW_PAIRS = 256


def count_subpopulations(places: Places) -> int:
    # All places in a cell this small are linked, so it is the cells that are joined.
    grid = grid_of(RADIUS_OF_CIRCLES_KM, 0)
    by_cell = cells_of(places, grid) << 32
    by_cell |= np.arange(len(by_cell))
    by_cell.sort()
    return _count_groups(by_cell, places.vectors, grid.columns, _reaches())


@cache
def _reaches() -> Floats:
    """Return how far east or west a link from each ring can go, as a share of a turn."""
    cosines = np.cos(grid_of(RADIUS_OF_CIRCLES_KM, 0).edges)
    sines = np.sin(_LINK) / np.minimum(cosines[:-1], cosines[1:])
    return np.where(sines < 1, np.arcsin(np.minimum(sines, 1)) / (2 * np.pi), 0.5)


@njit(cache=True, nogil=True)
def _count_groups(by_cell: Integers, vectors: Floats, columns: Integers, reaches: Floats) -> int:
    size = len(by_cell)
    cells, starts = np.empty(size, np.int64), np.empty(size + 1, np.int64)
    parents, points, count = np.empty(size, np.int64), np.empty((size, 3)), 0
    for index in range(size):
        for axis in range(3):
            points[index, axis] = vectors[by_cell[index] & 0xFFFFFFFF, axis]
        if not count or by_cell[index] >> 32 != cells[count - 1]:
            cells[count], starts[count], parents[count] = by_cell[index] >> 32, index, count
            count += 1
    starts[count] = size

    groups, pending = count, np.empty((128, 4), np.int64)
    for rings_north in range(3):
        low = high = 0  # the cells of the ring that is looked at
        for cell in range(count):
            own, column = cells[cell] >> 16, cells[cell] & 0xFFFF
            ring = own + rings_north
            while low < count and cells[low] >> 16 < ring:
                low += 1
            while high < count and cells[high] >> 16 <= ring:
                high += 1
            if low == high:
                continue
            width = columns[ring]
            west = int((column / columns[own] - reaches[own] + 1) * width)
            span = int(((column + 1) / columns[own] + reaches[own] + 1) * width) - west
            west = _wrapped(west, width)
            other = _first_from(cells, low, high, ring << 16 | west)
            for _ in range(high - low):
                if other == high:
                    other = low
                if _wrapped((cells[other] & 0xFFFF) - west + width, width) > span:
                    break
                first, second = _root(parents, cell), _root(parents, other)
                if (
                    other > cell
                    and first != second
                    and _touch(points, starts, cell, other, pending)
                ):
                    parents[max(first, second)] = min(first, second)
                    groups -= 1
                other += 1
    return groups


@njit(cache=True, nogil=True)
def _wrapped(column: int, width: int) -> int:
    return column - width if column >= width else column


@njit(cache=True, nogil=True)
def _first_from(cells: Integers, low: int, high: int, wanted: int) -> int:
    while low < high:
        middle = (low + high) >> 1
        if cells[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@njit(cache=True, nogil=True)
def _root(parents: Integers, cell: int) -> int:
    while parents[cell] != cell:
        parents[cell] = parents[parents[cell]]
        cell = parents[cell]
    return cell


@njit(cache=True, nogil=True)
def _touch(points: Floats, starts: Integers, cell: int, other: int, pending: Integers) -> bool:
    """Say whether two cells hold a linked pair. Crowded ones are halved, to avoid all pairs."""
    a, a_end, b, b_end = starts[cell], starts[cell + 1], starts[other], starts[other + 1]
    depth = 0
    while True:
        if (a_end - a) * (b_end - b) <= _FEW_PAIRS:
            for i in range(a, a_end):
                for j in range(b, b_end):
                    squared = 0.0
                    for axis in range(3):
                        squared += (points[i, axis] - points[j, axis]) ** 2
                    if squared <= _CHORD_SQUARED:
                        return True
        elif _squared_gap(points, a, a_end, b, b_end) <= _CHORD_SQUARED:
            if a_end - a < b_end - b:
                a, a_end, b, b_end = b, b_end, a, a_end
            middle = (a + a_end) >> 1
            pending[depth, 0], pending[depth, 1] = middle, a_end
            pending[depth, 2], pending[depth, 3] = b, b_end
            a_end, depth = middle, depth + 1
            continue
        if not depth:
            return False
        depth -= 1
        a, a_end = pending[depth, 0], pending[depth, 1]
        b, b_end = pending[depth, 2], pending[depth, 3]


@njit(cache=True, nogil=True)
def _squared_gap(points: Floats, a: int, a_end: int, b: int, b_end: int) -> float:
    """Return a lower bound: the gap between two runs of points along the line that joins them."""
    i, j = (a + a_end) >> 1, (b + b_end) >> 1
    x, y, z = points[j, 0] - points[i, 0], points[j, 1] - points[i, 1], points[j, 2] - points[i, 2]
    farthest, nearest = -np.inf, np.inf
    for i in range(a, a_end):
        farthest = max(farthest, points[i, 0] * x + points[i, 1] * y + points[i, 2] * z)
    for j in range(b, b_end):
        nearest = min(nearest, points[j, 0] * x + points[j, 1] * y + points[j, 2] * z)
    return (nearest - farthest) ** 2 / (x * x + y * y + z * z) if nearest > farthest else 0.0
